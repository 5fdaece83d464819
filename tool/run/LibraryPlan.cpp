#include "tool/run/LibraryPlan.h"
#include "tool/support/Archive.h"
#include "tool/support/CacheFolder.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace cudalint {
namespace {

constexpr size_t MinUnits = 3;
/// What a precompiled header costs to build: this much, and twice its parse.
constexpr unsigned BuildCost = 100;
/// How many sets of headers, and how many units, a `History` holds.
constexpr size_t MostRemembered = 64;

/// About how many milliseconds a header takes to parse after the prelude, by
/// the start of its name. Each may be included in any order, and twice.
constexpr std::pair<StringRef, unsigned> Costs[] = {
    {"cub/cub.cuh", 1200},
    {"cub/", 400},
    {"cudalint_torch", 500},
    {"cudalint_kokkos", 150},
    {"thrust/", 400},
    {"cooperative_groups.h", 400},
    {"cooperative_groups/", 60},
    {"cuda/", 150},
    {"curand_kernel.h", 100},
    {"cublas", 50},
    {"cuda_bf16.h", 30},
    {"cuda_fp", 30},
    {"mma.h", 30},
    {"istream", 130},
    {"fstream", 30},
    {"random", 100},
    {"regex", 150},
    {"complex", 60},
    {"chrono", 40},
    {"cassert", 0},
};

/// What standard headers have in common, by the names that they include.
constexpr std::pair<StringRef, StringRef> Implied[] = {{"iostream", "istream"},
                                                       {"fstream", "istream"},
                                                       {"sstream", "istream"},
                                                       {"complex", "istream"},
                                                       {"regex", "istream"}};

/// Zero for a header that is to stay where it is.
unsigned costOf(StringRef Header) {
  for (auto [Prefix, Cost] : Costs)
    if (Header.starts_with(Prefix))
      return Cost;
  // The rest of the C++ library.
  return Header.find_first_of("./") == StringRef::npos ? 15 : 0;
}

using HeaderSet = std::vector<std::string>;

size_t costOf(const HeaderSet &Headers) {
  return sum_of(map_range(Headers, [](StringRef H) { return costOf(H); }),
                size_t(0));
}

struct Candidate {
  /// Null for a unit of the past, which stands for those to come.
  Unit *Input;
  /// Sorted.
  HeaderSet Headers;
  /// A unit that is read only for others is seldom read again.
  bool MayRecur = true;
  HeaderSet Chosen = {};

  bool isServed() const { return costOf(Headers) < costOf(Chosen) + BuildCost; }
};

/// Units come in batches, and a hook lints one at a time. So the cache keeps,
/// for each prelude, the sets that are precompiled and the units that had none.
struct History {
  std::vector<HeaderSet> Built, Unserved;

  void fields(auto &Visit) { Visit(Built, Unserved); }
};

void remember(std::vector<HeaderSet> &List, const HeaderSet &Newest) {
  List.push_back(Newest);
  if (List.size() > MostRemembered)
    List.erase(List.begin());
}

/// Gives the units the headers that all of them include, after taking out each
/// group that gains from a larger set of its own.
void assign(MutableArrayRef<Candidate> Units) {
  while (Units.size() >= MinUnits) {
    std::map<std::string, size_t> Users;
    for (const Candidate &U : Units)
      for (const std::string &Header : U.Headers)
        ++Users[Header];
    std::vector<std::string> Common;
    size_t CommonCost = 0, BestGain = 0;
    std::string Best;
    for (const auto &[Header, Count] : Users) {
      if (Count == Units.size()) {
        Common.push_back(Header);
        CommonCost += costOf(Header);
      } else if (Count >= MinUnits && (Count - 2) * costOf(Header) > BestGain) {
        BestGain = (Count - 2) * costOf(Header);
        Best = Header;
      }
    }
    if (BestGain <= BuildCost + 2 * CommonCost) {
      if ((Units.size() - 2) * CommonCost > BuildCost)
        for (Candidate &U : Units)
          if (CommonCost > costOf(U.Chosen))
            U.Chosen = Common;
      return;
    }
    partition(Units,
              [&](Candidate &U) { return is_contained(U.Headers, Best); });
    assign(Units.take_front(Users[Best]));
    Units = Units.drop_front(Users[Best]);
  }
}

HeaderSet costlyHeadersOf(const HeaderSurvey &Survey) {
  std::set<std::string> Headers;
  for (const std::string &Header : Survey.Libraries)
    if (costOf(Header) > 0)
      Headers.insert(Header);
  for (const auto &[Header, Inner] : Implied)
    if (Headers.contains(Header.str()))
      Headers.insert(Inner.str());
  return {Headers.begin(), Headers.end()};
}

void choose(std::vector<Candidate> Units, History &Past) {
  if (any_of(Units, std::mem_fn(&Candidate::MayRecur)))
    for (HeaderSet &Headers : std::exchange(Past.Unserved, {}))
      Units.push_back({nullptr, std::move(Headers)});
  for (Candidate &U : Units)
    for (const HeaderSet &Built : Past.Built)
      if (costOf(Built) > costOf(U.Chosen) &&
          std::ranges::includes(U.Headers, Built))
        U.Chosen = Built;
  const auto Rest = partition(Units, std::mem_fn(&Candidate::isServed));
  assign(MutableArrayRef(Units).drop_front(Rest - Units.begin()));
  for (const Candidate &U : reverse(Units)) {
    if (U.MayRecur && !U.isServed())
      remember(Past.Unserved, U.Headers);
    if (!U.Input || U.Chosen.empty())
      continue;
    // Once a header is precompiled, nothing is seen to include its parts.
    HeaderSet &Given = U.Input->Libraries = U.Chosen;
    for (const auto &[Header, Inner] : Implied)
      if (is_contained(Given, Header))
        erase(Given, Inner);
    erase(Past.Built, U.Chosen);
    remember(Past.Built, U.Chosen);
  }
}

} // namespace

void planLibraries(ArrayRef<LintedUnit *> Units, ArrayRef<HeaderSurvey> Surveys,
                   const LintSettings &Settings) {
  // Only units with the same prelude can share what lies on top of it.
  std::map<std::vector<std::string>, std::vector<Candidate>> ByPrelude;
  for (const auto [U, Survey] : zip(Units, Surveys))
    if (U->Input.Lang != Language::C && U->Input.Libraries.empty())
      ByPrelude[clangCommand(U->Input, Settings.Parse.Kit, Pass::Device).Shared]
          .push_back({&U->Input, costlyHeadersOf(Survey), !U->IsSummaryOnly});

  for (auto &[Flags, Group] : ByPrelude) {
    const std::string Path =
        cacheEntryPath(Settings.Parse.CacheDir, "sets", join(Flags, "\n"));
    const std::optional<CacheEntry> Stored = readCacheEntry(Path);
    const StringRef Before = Stored ? Stored->Bytes : "";
    History Past = deserialise<History>(Before).value_or(History());
    choose(std::move(Group), Past);
    if (const std::string After = serialise(Past);
        After != Before && After != serialise(History()))
      writeCacheEntry(Path, After);
  }
}

} // namespace cudalint
