#include "runtime/bundle/Term.h"
#include <algorithm>

namespace cudalint::verify {

std::vector<TermId> closure(std::span<const Term> Terms,
                            const std::vector<TermId> &Roots) {
  std::vector<char> Needed(Terms.size());
  for (TermId Root : Roots)
    Needed[Root] = true;
  std::vector<TermId> Result;
  for (TermId Id = Terms.size(); Id-- > 0;) {
    if (!Needed[Id])
      continue;
    Result.push_back(Id);
    for (TermId Arg : Terms[Id].Args)
      Needed[Arg] = true;
  }
  std::ranges::reverse(Result);
  return Result;
}

} // namespace cudalint::verify
