#include "checks/analysis/trace/Dependence.h"
#include "checks/analysis/trace/Aliasing.h"

namespace cudalint {

Conflict conflictBetween(const Access &A, const Access &B) {
  if (!A.writes() && !B.writes())
    return Conflict::None;
  if (A.Address->Base == B.Address->Base)
    return A.Address == B.Address ? Conflict::SameAddress
                                  : Conflict::SameBuffer;
  Conflict Found = Conflict::None;
  for (const Term *First : basesOf(A.Address))
    for (const Term *Second : basesOf(B.Address)) {
      if (First == Second)
        return Conflict::SameBuffer;
      if (mayAlias(First, Second))
        Found = Conflict::IfAliased;
    }
  return Found;
}

bool conflictEvenIfApart(const Access &A, const Access &B) {
  const Conflict Found = conflictBetween(A, B);
  return Found == Conflict::SameAddress || Found == Conflict::SameBuffer;
}

std::optional<AffineAccess> affineIn(const Access &A, const Term *Count) {
  assert(stepOf(Count) == Polynomial(1) && "the term counts iterations");
  if (!isExact(A.Address))
    return std::nullopt;
  const Polynomial Address = Expander(Expander::CountIterations)(A.Address);
  const int64_t Stride = Address.coefficient(Count).constant().value_or(0);
  if (Stride == 0)
    return std::nullopt;
  return AffineAccess{Address.without(Count), Stride, A.Size};
}

bool mayConflictAcrossIterations(const AffineAccess &A, const AffineAccess &B) {
  const std::optional<int64_t> Distance = (B.Start - A.Start).constant();
  const int64_t Room = std::abs(A.Stride);
  return A.Stride != B.Stride || !Distance || *Distance + B.Size > Room ||
         A.Size - *Distance > Room;
}

} // namespace cudalint
