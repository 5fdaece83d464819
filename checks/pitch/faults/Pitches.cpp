#include "checks/pitch/faults/Pitches.h"

namespace cudalint {

/// Every pitch is a multiple of this, on old cards too.
static constexpr int64_t PitchAlignment = 64;

/// `if (!buffer) allocate();` leaves a choice between an allocation and
/// whatever was there before. This binds all such choices to the allocation.
static Bindings assumeAllocated(const HostTrace &Host) {
  std::vector<const Term *> Roots;
  for (const Launch &Made : Host.Launches)
    for (const auto &Argument : Made.Arguments)
      llvm::append_range(Roots, Argument);
  for (const ApiCall &Made : Host.Calls)
    for (const ApiCall::Argument &Passed : Made.Arguments) {
      Roots.push_back(Passed.Value);
      for (const Operand &Field : llvm::make_second_range(Passed.Fields))
        Roots.push_back(Field.Value);
    }
  const auto HasAllocation = [&](const Term *Arm) {
    return Arm->Base && llvm::any_of(alternativesOf(Arm), [&](const Term *One) {
             return One->is(Op::Region) && Host.allocationOf(One);
           });
  };
  const auto IsAsBefore = [](const Term *Arm) {
    return Arm->is(Op::Symbol) || Arm->isConstant(0);
  };
  std::vector<const Term *> Choices;
  llvm::DenseMap<const Term *, unsigned> ArmTaken;
  walk(Roots, [&](const Term *Part) {
    if (!Part->is(Op::Select))
      return true;
    Choices.push_back(Part);
    for (const unsigned Arm : {1U, 2U})
      if (HasAllocation((*Part)[Arm]) && IsAsBefore((*Part)[3 - Arm]))
        ArmTaken[(*Part)[0]] = Arm;
    return true;
  });
  Bindings Values;
  for (const Term *Choice : Choices)
    if (const unsigned Arm = ArmTaken.lookup((*Choice)[0]))
      Values[Choice] = (*Choice)[Arm];
  return Values;
}

static Bindings merged(Bindings A, const Bindings &B) {
  A.insert(B.begin(), B.end());
  return A;
}

Pitches::Pitches(Program &Unit)
    : Host(Unit.host()), Values(assumeAllocated(Host)) {
  Terms &T = Unit.arena().T;
  for (const Allocation &Made : Host.Allocations)
    if (Made.Pitch)
      Multiples[Made.Pitch] = T.mul(T.symbol({}), PitchAlignment);
  Exact = Expander(Expander::CountIterations, merged(Values, Multiples));
  Written = Expander(Expander::KeepLoopVariables, Values);
}

Pitches::Pitches(const Pitches &OnHost, const Bindings &Arguments)
    : Host(OnHost.Host), Values(merged(OnHost.Values, Arguments)),
      Multiples(OnHost.Multiples),
      Exact(Expander::CountIterations, merged(Values, Multiples)),
      Written(Expander::KeepLoopVariables, Values) {}

const Allocation *Pitches::bufferOf(const Term *Pointer) {
  for (const Term *Base = Pointer->Base ? Pointer->Base : Pointer; Base;) {
    if (const Allocation *Made = Base->Base ? Host.allocationOf(Base) : nullptr)
      return Made;
    const Term *Bound = Values.lookup(splitAddress(Base).first);
    Base = Bound && Bound->Base ? Bound->Base : Bound;
  }
  return nullptr;
}

bool Pitches::isCertain(const Term *Pointer) {
  const Allocation *Made = bufferOf(Pointer);
  return Made && exact(Pointer).mentions(Made->Address);
}

llvm::SmallVector<const Allocation *, 2>
Pitches::pitchesIn(const Polynomial &Value) const {
  llvm::SmallVector<const Allocation *, 2> Owners;
  for (const Allocation &Made : Host.Allocations)
    if (Made.Pitch && Value.mentions((*Multiples.lookup(Made.Pitch))[0]))
      Owners.push_back(&Made);
  return Owners;
}

bool Pitches::mayHoldPitch(const Term *Value) {
  bool Found = !pitchesIn(exact(Value)).empty();
  walk(Value, [&](const Term *Part) {
    if (const Term *Bound = Values.lookup(Part))
      for (const Term *Choice : alternativesOf(Bound))
        Found |= !pitchesIn(exact(Choice)).empty();
    return !Found && !Part->is(Op::Load);
  });
  return Found;
}

const Allocation *Pitches::ownerOf(const Term *Pitch) const {
  if (!Multiples.contains(Pitch))
    return nullptr;
  return &*llvm::find_if(Host.Allocations, [&](const Allocation &Made) {
    return Made.Pitch == Pitch;
  });
}

std::vector<UpperBound> Pitches::boundsIn(const Term *Guard) {
  std::vector<UpperBound> Bounds;
  llvm::SmallVector<std::pair<const Term *, bool>> Pending = {{Guard, true}};
  while (!Pending.empty()) {
    const auto [Test, Holds] = Pending.pop_back_val();
    if (Test->is(Op::Not)) {
      Pending.emplace_back((*Test)[0], !Holds);
    } else if (Test->is(Holds ? Op::LogicalAnd : Op::LogicalOr)) {
      Pending.append({{(*Test)[0], Holds}, {(*Test)[1], Holds}});
    } else if (Test->isComparison() && !Test->is(Op::Equal)) {
      const bool Strict =
          (Test->is(Op::Less) || Test->is(Op::LessUnsigned)) == Holds;
      Bounds.push_back(
          {exact((*Test)[Holds ? 0 : 1]),
           exact((*Test)[Holds ? 1 : 0]) + Polynomial(Strict ? 0 : 1)});
    }
  }
  return Bounds;
}

bool Pitches::areCompared(const Polynomial &A, const Polynomial &B) {
  return llvm::any_of(Host.Equalities, [&](const Term *Test) {
    const Polynomial Gap = exact((*Test)[0]) - exact((*Test)[1]);
    return Gap == A - B || Gap == B - A;
  });
}

bool Pitches::holdsUndivided(const Term *Value, const Term *Wanted) const {
  bool Found = false;
  walk(Value, [&](const Term *Part) {
    const Term *Bound = Values.lookup(Part);
    Found |= Part == Wanted || (Bound && holdsUndivided(Bound, Wanted));
    return !Found && !Bound && !Part->is(Op::Div) && !Part->is(Op::Shr);
  });
  return Found;
}

bool Pitches::isNearly(const Polynomial &Part, const Polynomial &Whole) {
  if (Part == Whole)
    return true;
  if (Part.products().size() != 1)
    return false;
  return llvm::any_of(Part.products().begin()->first, [&](const Term *Factor) {
    if (!Factor->is(Op::Div) && !Factor->is(Op::Shr))
      return false;
    const int64_t By = exact((*Factor)[1]).constant().value_or(0);
    const int64_t Divisor = Factor->is(Op::Div) ? By : compute(Op::Shl, 1, By);
    if (By <= 0 || Divisor <= 0)
      return false;
    Polynomial Dividend = exact((*Factor)[0]);
    if (Dividend - variablePart(Dividend) == Polynomial(Divisor - 1))
      Dividend = variablePart(Dividend);
    return Part.coefficient(Factor) * Dividend == Whole * Polynomial(Divisor);
  });
}

std::vector<UpperBound> boundsOfShape(const Launch &From, Pitches &View,
                                      Terms &T) {
  std::vector<UpperBound> Bounds;
  for (const unsigned Axis : {0U, 1U, 2U}) {
    const Polynomial Thread(T.builtin(Op::ThreadIdx, Axis));
    const Polynomial Block(T.builtin(Op::BlockIdx, Axis));
    const Polynomial Threads = View.exact(From.Block[Axis]);
    const Polynomial Blocks = View.exact(From.Grid[Axis]);
    Bounds.push_back({Thread, Threads});
    Bounds.push_back({Block, Blocks});
    Bounds.push_back(
        {Block * Polynomial(T.builtin(Op::BlockDim, Axis)) + Thread,
         Blocks * Threads});
  }
  return Bounds;
}

Polynomial variablePart(const Polynomial &Value) {
  const auto Constant = Value.products().find(Polynomial::Product());
  return Constant == Value.products().end()
             ? Value
             : Value - Polynomial(Constant->second);
}

std::map<Polynomial::Product, Polynomial, Polynomial::ProductOrder>
Pitches::stridesIn(const Polynomial &Address) {
  std::map<Polynomial::Product, Polynomial, Polynomial::ProductOrder> Strides;
  for (const auto &[Factors, Coefficient] : Address.products()) {
    Polynomial::Product Indices;
    Polynomial Stride(Coefficient);
    for (const Term *Factor : Factors) {
      if (Factor->has(FromIndex | FromMemory) &&
          (!Factor->Base || Factor->is(Op::Recurrence)))
        Indices.push_back(Factor);
      else
        Stride = Stride * Polynomial(Factor);
    }
    if (!Indices.empty())
      Strides[Indices] = Strides[Indices] + Stride;
  }
  return Strides;
}

std::optional<int64_t> ratio(const Polynomial &Value, const Polynomial &Unit) {
  if (Value.products().empty() || Unit.products().empty())
    return std::nullopt;
  const int64_t Factor = compute(Op::Div, Value.products().begin()->second,
                                 Unit.products().begin()->second);
  return Unit * Polynomial(Factor) == Value ? std::optional(Factor)
                                            : std::nullopt;
}

} // namespace cudalint
