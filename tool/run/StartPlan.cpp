#include "tool/run/StartPlan.h"
#include "tool/support/Archive.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace cudalint {
namespace {

constexpr size_t MinUnits = 3;
/// What it takes to start a parse, as the bytes of a header that take as long.
constexpr uint64_t StartUpBytes = 60'000;

/// Whether the prelude has included a header. A wrong answer costs only time.
bool isInPrelude(StringRef Header, Language Lang) {
  static constexpr StringRef Always[] = {"cuda_runtime.h", "cuda_runtime_api.h",
                                         "vector_functions.h",
                                         "vector_types.h"};
  static constexpr StringRef InCuda[] = {"cmath",    "cstdlib",  "cuda.h",
                                         "math.h",   "stdint.h", "stdio.h",
                                         "stdlib.h", "string.h", "time.h"};
  return is_contained(Always, Header) ||
         (Lang == Language::Cuda && is_contained(InCuda, Header));
}

struct Candidate {
  std::vector<std::string> Headers;
  uint64_t Bytes = 0;
  /// By their positions.
  std::set<size_t> Units;
  /// The start that leads to this one. Null for that with no headers.
  const Candidate *Shorter = nullptr;

  /// Whether so many units gain more from it than from a shorter start that is
  /// parsed for others anyway.
  bool pays(size_t Count) const {
    const Candidate *Other = Shorter;
    while (Other && Other->Units.size() <= Units.size())
      Other = Other->Shorter;
    const uint64_t Common = Other ? std::min(Other->Bytes, Bytes) : 0;
    return Count >= MinUnits && (Count - 1) * (Bytes - Common) > Common;
  }
};

std::map<std::string, Candidate> candidatesOf(ArrayRef<LintedUnit *> Units,
                                              ArrayRef<HeaderSurvey> Surveys,
                                              const Toolkit &Kit) {
  std::map<std::string, Candidate> All;
  for (const auto [Position, Linted, Survey] : enumerate(Units, Surveys)) {
    const Unit &U = Linted->Input;
    const ClangCommand Command = clangCommand(U, Kit, Pass::Device);
    const std::string Settings =
        serialise(Command.Shared, Command.Own, U.GuessedIncludeDirs,
                  U.Respelled, U.Libraries);
    const Candidate *Shorter = nullptr;
    for (auto [Headers, Bytes] : Survey.Starts) {
      // Units that differ in these alone can share a start.
      erase_if(Headers, [&](StringRef Header) {
        return Header.consume_front("<") && Header.consume_back(">") &&
               (isInPrelude(Header, U.Lang) ||
                is_contained(U.Libraries, Header));
      });
      const auto [Entry, IsNew] =
          All.try_emplace(Settings + join(Headers, "\n"));
      if (IsNew)
        Entry->second = {Headers, StartUpBytes + Bytes, {}, Shorter};
      Entry->second.Units.insert(Position);
      Shorter = &Entry->second;
    }
  }
  return All;
}

} // namespace

std::vector<SharedHeaders> StartPlan::add(ArrayRef<LintedUnit *> Units,
                                          ArrayRef<HeaderSurvey> Surveys,
                                          const Toolkit &Kit) {
  const auto All = candidatesOf(Units, Surveys, Kit);
  auto Longest = to_vector(make_pointer_range(All));
  stable_sort(Longest, [](const auto *A, const auto *B) {
    return std::pair(A->second.Bytes, B->second.Headers.size()) >
           std::pair(B->second.Bytes, A->second.Headers.size());
  });
  std::vector<SharedHeaders> Shares(Units.size());
  for (const auto &[Key, Start] : make_pointee_range(Longest)) {
    const auto Open = to_vector(make_filter_range(
        Start.Units, [&](size_t Unit) { return Shares[Unit].Key.empty(); }));
    if (!Chosen.contains(Key) && !Start.pays(Open.size()))
      continue;
    Chosen.insert(Key);
    for (const size_t Unit : Open)
      Shares[Unit] = {Key, Start.Headers};
  }
  return Shares;
}

} // namespace cudalint
