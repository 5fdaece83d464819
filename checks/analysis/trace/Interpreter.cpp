// How paths part and meet again.

#include "checks/analysis/trace/Interpreter.h"

using namespace clang;

namespace cudalint {

/// Statements and expressions that one trace may run. It bounds call trees
/// that double at each level.
static constexpr uint64_t MaxSteps = 1'500'000;

Interpreter::Interpreter(Arena &Shared, Side Running)
    : Shared(Shared), Context(Shared.Context), T(Shared.T), Types(Shared.Types),
      Objects(Running, T, Types), Guard(T.constant(1)),
      FollowsReals(Running == Side::Host), Running(Running) {}

void Interpreter::giveUp(std::string Reason) {
  if (Failure.empty())
    Failure = std::move(Reason);
}

bool Interpreter::spendStep() {
  if (++Steps <= MaxSteps)
    return true;
  giveUp("it is too large: with the functions that it calls, it has over " +
         std::to_string(MaxSteps) + " operations");
  Guard = T.constant(0);
  return false;
}

Interpreter::JoinPoint Interpreter::openJoin() const {
  return {.Guard = Guard, .Start = Objects.mark(), .FirstInner = T.count()};
}

void Interpreter::leave(JoinPoint &To, const Term *Value) {
  if (!isDead())
    To.Outcomes.push_back(
        {Guard, Objects.changesSince(To.Start, To.FirstInner), Value});
  Guard = T.constant(0);
}

/// The conditions that `Inner` adds to `Outer`.
const Term *Interpreter::guardSince(const Term *Inner, const Term *Outer) {
  if (Inner == Outer)
    return T.constant(1);
  if (Inner->is(Op::LogicalAnd))
    return T.both(guardSince((*Inner)[0], Outer), (*Inner)[1]);
  return Inner;
}

/// Joins the current path with those that left for the join, and gives the
/// joined value of the latter.
const Term *Interpreter::join(JoinPoint &At) {
  if (At.Outcomes.empty())
    return nullptr;
  leave(At);
  Objects.rollBack(At.Start);

  Outcome Joined = std::move(At.Outcomes.back());
  At.Outcomes.pop_back();
  const Term *Reached = guardSince(Joined.Guard, At.Guard);
  for (const Outcome &Earlier : llvm::reverse(At.Outcomes)) {
    const Term *Taken = guardSince(Earlier.Guard, At.Guard);
    for (const auto &Where : llvm::make_first_range(Earlier.Changes))
      Joined.Changes.try_emplace(Where, Objects.valueOf(Where));
    // A host's objects outlive the calls that make them, and pile up here.
    if (Running == Side::Host)
      Steps += Joined.Changes.size();
    for (auto &[Where, Value] : Joined.Changes) {
      const Term *Other = Earlier.Changes.lookup(Where);
      Value = T.select(Taken, Other ? Other : Objects.valueOf(Where), Value);
    }
    if (Earlier.Value)
      Joined.Value = Joined.Value ? T.select(Taken, Earlier.Value, Joined.Value)
                                  : Earlier.Value;
    Reached = T.binary(Op::LogicalOr, Taken, Reached);
  }
  At.Outcomes.clear();
  for (const auto &[Where, Value] : Joined.Changes)
    Objects.set(Where, Value);
  Guard = T.both(At.Guard, Reached);
  return Joined.Value;
}

const Term *Interpreter::branch(const Term *Condition,
                                llvm::function_ref<const Term *()> Then,
                                llvm::function_ref<const Term *()> Else) {
  if (Condition->is(Op::Constant))
    return Condition->Value ? Then() : Else();
  JoinPoint End = openJoin();
  const auto Run = [&](const Term *Taken, auto Arm) {
    Guard = T.both(End.Guard, Taken);
    const Term *Value = Arm();
    // It may be the address of a temporary made inside the arm.
    if (Value && Value->Base)
      End.FirstInner = UINT_MAX;
    leave(End, Value);
  };
  Run(Condition, Then);
  Objects.rollBack(End.Start);
  Run(T.negate(Condition), Else);
  return join(End);
}

} // namespace cudalint
