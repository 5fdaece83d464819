#include "checks/rewrite/steps/Guards.h"

namespace cudalint {

const Term *withoutWidening(const Term *Value) {
  while (Value->is(Op::Wrap) && std::abs(Value->Value) >= 32)
    Value = (*Value)[0];
  return Value;
}

static void collect(const Polynomial &Index, const Term *Test, bool Holds,
                    std::vector<Polynomial> &Limits) {
  if (Test->is(Op::Not))
    return collect(Index, (*Test)[0], !Holds, Limits);
  if (Test->is(Holds ? Op::LogicalAnd : Op::LogicalOr)) {
    collect(Index, (*Test)[0], Holds, Limits);
    return collect(Index, (*Test)[1], Holds, Limits);
  }
  if (!Test->isComparison() || Test->is(Op::Equal))
    return;
  const bool IsStrict =
      (Test->is(Op::Less) || Test->is(Op::LessUnsigned)) == Holds;
  const Term *Lower = withoutWidening((*Test)[!Holds]);
  if (Lower->is(Op::Recurrence) && Index != Polynomial(Lower))
    Lower = (*Lower)[0];
  const Polynomial Limit = Expander()((*Test)[Holds]) - Expander()(Lower) +
                           Index + Polynomial(!IsStrict);
  if (!(Limit.inputs() & FromIndex))
    Limits.push_back(Limit);
}

std::vector<Polynomial> limitsOf(const Polynomial &Index, const Term *Guard) {
  std::vector<Polynomial> Limits;
  collect(Index, Guard, true, Limits);
  return Limits;
}

} // namespace cudalint
