#include "checks/check/Suggestion.h"
#include "llvm/ADT/StringExtras.h"
#include <algorithm>

using namespace llvm;

namespace cudalint {

std::optional<std::string> didYouMean(StringRef Wrong,
                                      ArrayRef<StringRef> Known) {
  constexpr size_t ShortestPart = 3;
  const size_t Tolerated = (Wrong.size() + 2) / 4;
  StringRef Best;
  size_t Least = Tolerated + 1;
  for (const StringRef Name : Known) {
    size_t Distance = Wrong.edit_distance_insensitive(Name);
    // Swapped letters are one slip, and so is leaving out a prefix.
    if (Wrong.size() >= ShortestPart &&
        (Name.contains_insensitive(Wrong) ||
         std::ranges::is_permutation(Wrong, Name)))
      Distance = std::min<size_t>(Distance, 1);
    if (Distance < Least && Distance < Wrong.size()) {
      Least = Distance;
      Best = Name;
    }
  }
  if (Best.empty())
    return std::nullopt;
  return "did you mean '" + Best.str() + "'?";
}

std::string noSuch(StringRef Noun, StringRef Wrong, ArrayRef<StringRef> Known) {
  return ("there is no " + Noun + " '" + Wrong + "'; ").str() +
         didYouMean(Wrong, Known)
             .value_or("the choices are " + join(Known, ", "));
}

} // namespace cudalint
