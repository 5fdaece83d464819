#include "tool/run/LibraryPlan.h"
#include "tool/parse/precompiled/LibrarySurvey.h"
#include "tool/support/Workers.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace cudalint {
namespace {

constexpr size_t MinUnits = 3;
/// A survey takes milliseconds. A unit that is slower goes without.
constexpr std::chrono::seconds SurveyTimeLimit(2);
/// What a precompiled header costs to build: this much, and twice its parse.
constexpr unsigned BuildCost = 100;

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
    {"iostream", 130},
    {"fstream", 60},
    {"sstream", 60},
    {"random", 100},
    {"regex", 150},
    {"complex", 60},
    {"chrono", 40},
    {"cassert", 0},
};

/// Zero for a header that is to stay where it is.
unsigned costOf(StringRef Header) {
  for (auto [Prefix, Cost] : Costs)
    if (Header.starts_with(Prefix))
      return Cost;
  // The rest of the C++ library.
  return Header.find_first_of("./") == StringRef::npos ? 15 : 0;
}

struct Candidate {
  Unit *Input;
  std::set<std::string> Headers;
};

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
          U.Input->Libraries = Common;
      return;
    }
    partition(Units, [&](Candidate &U) { return U.Headers.contains(Best); });
    assign(Units.take_front(Users[Best]));
    Units = Units.drop_front(Users[Best]);
  }
}

} // namespace

void planLibraries(ArrayRef<LintedUnit *> Units, const LintSettings &Settings) {
  const Toolkit &Kit = Settings.Parse.Kit;
  // Only units with the same prelude can share what lies on top of it.
  std::map<std::vector<std::string>, std::vector<Candidate>> ByPrelude;
  for (LintedUnit *U : Units)
    if (U->Input.Lang != Language::C && U->Input.Libraries.empty())
      ByPrelude[clangCommand(U->Input, Kit, Pass::Device).Shared].push_back(
          {&U->Input, {}});

  for (std::vector<Candidate> &Group : make_second_range(ByPrelude)) {
    if (Group.size() < MinUnits)
      continue;
    runInWorkers(
        Group.size(), Settings.Jobs, {SurveyTimeLimit, Settings.MemoryLimit},
        [&](size_t I) {
          return join(surveyLibraries(*Group[I].Input, Kit), "\n");
        },
        [&](size_t I, Expected<std::string> Answer) {
          std::string Lines =
              expectedToOptional(std::move(Answer)).value_or("");
          for (StringRef Header : split(Lines, '\n'))
            if (!Header.empty() && costOf(Header) > 0)
              Group[I].Headers.insert(Header.str());
        });
    assign(Group);
  }
}

} // namespace cudalint
