#include "tool/link/DataFlow.h"

using namespace llvm;

namespace cudalint {

/// The pointer that an address is an offset from.
static TermIndex baseOf(TermIndex Address, const FunctionSummary &Function) {
  while (Function.Terms[Address].From == SummaryTerm::Operation &&
         Function.Terms[Address].Kind == Op::Add)
    Address = Function.Terms[Address].Operands.front();
  return Address;
}

static bool isNumber(TermIndex Index, const FunctionSummary &Function) {
  const SummaryTerm &Value = Function.Terms[Index];
  const auto IsSetConstant = [](const SummaryTerm &Each) {
    return Each.Kind == Op::Constant && Each.Value != 0;
  };
  return IsSetConstant(Value) ||
         ((Value.Kind == Op::Select || Value.Kind == Op::Min) &&
          any_of(Value.Operands, [&](TermIndex Operand) {
            return IsSetConstant(Function.Terms[Operand]);
          }));
}

Slice::Slice(const FunctionSummary &Function, StepFilter IsSink)
    : Function(Function), Terms(Function.Terms.size()),
      Results(Function.Steps.size()) {
  DenseMap<TermIndex, SmallVector<TermIndex, 4>> StoredBehind;
  SmallVector<TermIndex> Pending;
  const auto Hand = [&](TermIndex Value) {
    HasConstant |= isNumber(Value, Function);
    Pending.push_back(Value);
  };
  for (const SummaryStep &Step : Function.Steps) {
    for (const SummaryStore &Made : Step.Stores)
      StoredBehind[baseOf(Made.Address, Function)].push_back(Made.Value);
    if (!IsSink(Step))
      continue;
    for_each(Step.Arguments, Hand);
    for (const auto &[Base, Values] : StoredBehind)
      if (Function.Terms[Base].From == SummaryTerm::Global)
        for_each(Values, Hand);
    while (!Pending.empty()) {
      const TermIndex Next = Pending.pop_back_val();
      if (const auto Behind = StoredBehind.find(Next);
          Behind != StoredBehind.end())
        for_each(std::exchange(Behind->second, {}), Hand);
      if (Terms.test(Next))
        continue;
      Terms.set(Next);
      append_range(Pending, Function.Terms[Next].Operands);
      if (Function.Terms[Next].From == SummaryTerm::Result)
        Results.set(Function.Terms[Next].Value);
    }
  }
}

bool Slice::takesFrom(size_t Position) const {
  const SummaryStep &Step = Function.Steps[Position];
  // What it leaves in a local object is not read here if that is handed on.
  return Results.test(Position) ||
         any_of(Step.Outputs,
                [&](TermIndex Read) { return Terms.test(Read); }) ||
         (Step.Does == SummaryStep::Call &&
          any_of(Step.Arguments, [&](TermIndex Argument) {
            const SummaryTerm &Given = Function.Terms[Argument];
            return Given.From == SummaryTerm::Open &&
                   Given.Type.Kind == ScalarType::Pointer &&
                   Terms.test(Argument);
          }));
}

bool Slice::takesInput(bool WithObjects) const {
  return any_of(Terms.set_bits(), [&](unsigned Index) {
    const SummaryTerm &Value = Function.Terms[Index];
    const auto IsIt = [&](const HandedObject &Object) {
      return Object.Argument == Value.Value && !Object.Constructors.empty();
    };
    return Value.From == SummaryTerm::Global ||
           (Value.From == SummaryTerm::Argument &&
            Value.Type.Kind != ScalarType::Real &&
            (WithObjects || none_of(Function.Objects, IsIt)));
  });
}

std::vector<Symbol> Slice::globals() const {
  std::vector<Symbol> Found;
  for (const unsigned Index : Terms.set_bits())
    if (Function.Terms[Index].From == SummaryTerm::Global)
      Found.push_back(Function.Terms[Index].About);
  return Found;
}

bool computesValue(const FunctionSummary &Function) {
  // Operands come before what is made of them.
  BitVector Follows(Function.Terms.size());
  for (const auto [Index, Value] : drop_begin(enumerate(Function.Terms)))
    Follows[Index] = Value.From == SummaryTerm::Argument ||
                     (Value.From == SummaryTerm::Operation &&
                      all_of(Value.Operands, [&](TermIndex Operand) {
                        return Follows.test(Operand);
                      }));
  const auto IsComputed = [&](TermIndex Index) {
    const SummaryTerm &Value = Function.Terms[Index];
    return isNumber(Index, Function) ||
           (Follows.test(Index) && !Value.Operands.empty());
  };
  if (Function.Steps.empty() ||
      any_of(Function.Steps, [](const SummaryStep &Step) {
        return Step.Does == SummaryStep::Launch;
      }))
    return false;
  const SummaryStep &End = Function.Steps.back();
  return IsComputed(End.Arguments.front()) ||
         any_of(End.Stores, [&](const SummaryStore &Made) {
           return Function.Terms[baseOf(Made.Address, Function)].From ==
                      SummaryTerm::Argument &&
                  IsComputed(Made.Value);
         });
}

} // namespace cudalint
