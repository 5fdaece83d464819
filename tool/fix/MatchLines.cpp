#include "tool/fix/MatchLines.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Transforms/Utils/LongestCommonSequence.h"

using namespace llvm;

namespace cudalint {
namespace {

/// LLVM's exact search takes memory in proportion to lines times changes.
constexpr size_t MaxExactLines = 1000;

/// Consecutive lines, each with its index in the whole text.
using Lines = ArrayRef<std::pair<size_t, StringRef>>;

/// The longest run of the pairs in which the second index rises too.
std::vector<LineMatch> longestRising(ArrayRef<LineMatch> Pairs) {
  // For each length, the pair that ends the lowest run of it.
  std::vector<size_t> Ends, Previous(Pairs.size());
  for (size_t I = 0; I < Pairs.size(); ++I) {
    auto Place = partition_point(
        Ends, [&](size_t End) { return Pairs[End].second < Pairs[I].second; });
    if (Place != Ends.begin())
      Previous[I] = Place[-1];
    if (Place == Ends.end())
      Ends.push_back(I);
    else
      *Place = I;
  }
  std::vector<LineMatch> Run(Ends.size());
  size_t At = Ends.empty() ? 0 : Ends.back();
  for (LineMatch &Pair : reverse(Run))
    Pair = Pairs[std::exchange(At, Previous[At])];
  return Run;
}

/// Where to cut both texts: at lines that each holds once, as a patience diff
/// does, or failing those in the middle.
std::vector<LineMatch> cutsOf(Lines Old, Lines New) {
  struct Uses {
    size_t InOld = 0, InNew = 0, NewIndex = 0;
  };
  DenseMap<StringRef, Uses> Seen;
  for (StringRef Text : make_second_range(Old))
    ++Seen[Text].InOld;
  for (auto [Index, Line] : enumerate(New)) {
    Uses &Of = Seen[Line.second];
    ++Of.InNew;
    Of.NewIndex = Index;
  }
  std::vector<LineMatch> Unique;
  for (auto [Index, Line] : enumerate(Old))
    if (Uses Of = Seen.lookup(Line.second); Of.InOld == 1 && Of.InNew == 1)
      Unique.emplace_back(Index, Of.NewIndex);
  if (Unique.empty())
    return {{Old.size() / 2, New.size() / 2}};
  return longestRising(Unique);
}

void match(Lines Old, Lines New, std::vector<LineMatch> &Matches) {
  while (!Old.empty() && !New.empty() && Old[0].second == New[0].second)
    Matches.emplace_back(Old.consume_front().first, New.consume_front().first);
  while (!Old.empty() && !New.empty() && Old.back().second == New.back().second)
    Matches.emplace_back(Old.consume_back().first, New.consume_back().first);
  if (Old.empty() || New.empty())
    return;
  if (Old.size() + New.size() <= MaxExactLines) {
    longestCommonSequence<size_t, StringRef>(
        Old, New, std::equal_to<StringRef>(), [&](size_t InOld, size_t InNew) {
          Matches.emplace_back(InOld, InNew);
        });
    return;
  }
  std::vector<LineMatch> Cuts = cutsOf(Old, New);
  Cuts.emplace_back(Old.size(), New.size());
  LineMatch From;
  for (LineMatch To : Cuts) {
    match(Old.slice(From.first, To.first - From.first),
          New.slice(From.second, To.second - From.second), Matches);
    From = To;
  }
}

std::vector<Lines::value_type> numbered(ArrayRef<StringRef> Texts) {
  std::vector<Lines::value_type> Result;
  for (StringRef Text : Texts)
    Result.emplace_back(Result.size(), Text);
  return Result;
}

} // namespace

std::vector<LineMatch> matchLines(ArrayRef<StringRef> Old,
                                  ArrayRef<StringRef> New) {
  std::vector<LineMatch> Matches;
  match(numbered(Old), numbered(New), Matches);
  sort(Matches);
  return Matches;
}

} // namespace cudalint
