// A loop is summed up in one pass: each value that it changes is replaced by a
// `Recurrence` term, and what the body makes of that term is its next value.

#include "checks/analysis/ast/Source.h"
#include "checks/analysis/trace/Interpreter.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace cudalint {

/// Loops this short are run in full on the host and in libraries, so that one
/// over the axes of a descriptor or of an `mdspan` leaves exact values.
static constexpr int64_t MaxUnrolledIterations = 4;

void Interpreter::runBody(const LoopParts &Parts, JoinPoint &Breaks) {
  JoinPoint Continues = openJoin();
  {
    const llvm::SaveAndRestore InnerBreaks(Top->Breaks, &Breaks);
    const llvm::SaveAndRestore InnerContinues(Top->Continues, &Continues);
    run(Parts.Prologue);
    run(Parts.Body);
  }
  join(Continues);
  run(Parts.Increment);
}

/// Runs a `do ... while (0)` or a short loop in full, if it is one.
bool Interpreter::unroll(const LoopParts &Parts) {
  if (!Parts.Condition || Parts.Condition->HasSideEffects(Context))
    return false;
  JoinPoint End = openJoin();
  if (Parts.TestsLast) {
    const Term *Repeats = fold(Parts.Condition);
    if (!Repeats || !Repeats->isConstant(0))
      return false;
    runBody(Parts, End);
    join(End);
    return true;
  }

  const auto *Test =
      dyn_cast<BinaryOperator>(Parts.Condition->IgnoreParenImpCasts());
  if ((Running == Side::Device && !isOthersCode(Top->Path->Function)) ||
      !Test || !Test->isComparisonOp())
    return false;
  const auto Distance =
      T.binary(Op::Sub, evaluate(Test->getRHS()), evaluate(Test->getLHS()))
          ->constant();
  if (!Distance || llvm::AbsoluteValue(*Distance) > MaxUnrolledIterations)
    return false;
  bool Finished = false;
  for (int64_t Count = 0; Count <= MaxUnrolledIterations + 1; ++Count) {
    const Term *Repeats = condition(Parts.Condition);
    Finished = isDead() || Repeats->isConstant(0);
    if (Finished || !Repeats->is(Op::Constant))
      break;
    runBody(Parts, End);
  }
  join(End);
  return Finished;
}

void Interpreter::runIteration(const LoopParts &Parts, Loop &Summary) {
  const llvm::SaveAndRestore<const Loop *> Inside(InnermostLoop, &Summary);
  run(Parts.ConditionVariable);
  const auto Test = [&] {
    return Parts.Condition ? condition(Parts.Condition) : T.constant(1);
  };
  Summary.Condition = Parts.TestsLast ? T.constant(1) : Test();
  Guard = T.both(Guard, Summary.Condition);

  JoinPoint End = openJoin();
  runBody(Parts, End);
  Summary.Breaks =
      Parts.TestsLast && !isDead() ? T.negate(Test()) : T.constant(0);
  for (const Outcome &Broken : End.Outcomes)
    Summary.Breaks = T.binary(Op::LogicalOr, Summary.Breaks,
                              guardSince(Broken.Guard, End.Guard));
  join(End);
}

static bool isAmong(const Term *Condition, bool Holds, const Term *Breaks) {
  if (Breaks->is(Op::LogicalOr))
    return isAmong(Condition, Holds, (*Breaks)[0]) ||
           isAmong(Condition, Holds, (*Breaks)[1]);
  return Holds ? Breaks == Condition
               : Breaks->is(Op::Not) && (*Breaks)[0] == Condition;
}

/// What an iteration leaves if it does not break: only that starts another.
static const Term *unlessBroken(const Term *Value, const Term *Breaks) {
  while (Value->is(Op::Select)) {
    if (isAmong((*Value)[0], true, Breaks))
      Value = (*Value)[2];
    else if (isAmong((*Value)[0], false, Breaks))
      Value = (*Value)[1];
    else
      break;
  }
  return Value;
}

void Interpreter::runLoop(const LoopParts &Parts) {
  if (unroll(Parts) || isDead())
    return;
  const JoinPoint Entry = openJoin();
  llvm::SetVector<Store::Cell> Changed;

  // The first pass finds what the loop changes. Loops inside it make only that
  // pass, or the work would double with each level of nesting. A later pass
  // finds more where the first one's constants ruled a branch out.
  for (bool First = true;; First = false) {
    const std::function<void()> Forget = checkpoint();
    const size_t Returns = Top->Returns.Outcomes.size();
    Loop &Summary = T.loop(Parts.Statement, InnermostLoop);
    llvm::MapVector<Store::Cell, Term *> Variables;
    for (const Store::Cell &Where : Changed) {
      if (!FollowsReals && Objects.typeOf(Where)->isFloatingType()) {
        Objects.set(Where, T.data());
        continue;
      }
      Term *Variable = T.recurrence(Summary, Objects.valueOf(Where));
      Variables[Where] = Variable;
      Summary.Variables.push_back(Variable);
      Objects.set(Where, Variable);
    }

    const Store::Mark Start = Objects.mark();
    {
      const llvm::SaveAndRestore Probe(Probing, Probing || First);
      runIteration(Parts, Summary);
    }
    Summary.Reached = Entry.Guard;
    Summary.IsOnHost = Running != Side::Device;
    Summary.Returns = T.constant(0);
    for (const Outcome &Left : llvm::drop_begin(Top->Returns.Outcomes, Returns))
      Summary.Returns = T.binary(Op::LogicalOr, Summary.Returns, Left.Guard);
    const size_t Known = Changed.size();
    const Store::Changes Written =
        Objects.changesSince(Start, Entry.FirstInner);
    for (const Store::Cell &Where : llvm::make_first_range(Written))
      if (Where.first->Id < Entry.FirstInner)
        Changed.insert(Where);
    llvm::DenseMap<const Term *, const Term *> Finals;
    for (const auto &[Where, Variable] : Variables) {
      const Term *Last = Objects.valueOf(Where);
      Variable->Next = unlessBroken(Last, Summary.Breaks);
      Finals[Variable] =
          Variable->Next == Last
              ? T.exitValue(Variable)
              : T.opaque(0, {T.exitValue(Variable), Summary.Breaks});
    }
    Objects.rollBack(Entry.Start);
    Guard = Entry.Guard;

    if (Probing || (!First && Changed.size() == Known)) {
      for (const Store::Cell &Where : Changed) {
        const Term *Variable = Variables.lookup(Where);
        Objects.set(Where, Variable ? Finals.lookup(Variable) : T.data());
      }
      return;
    }
    Forget();
    Top->Returns.Outcomes.resize(Returns);
  }
}

} // namespace cudalint
