#include "checks/analysis/symbolic/Terms.h"
#include <bit>

namespace cudalint {

/// Terms are evaluated by recursion, so their depth is bounded.
static constexpr unsigned MaxDepth = 600;
static constexpr unsigned MaxListedUsers = 8;

static uint8_t ownInputs(Op Kind) {
  switch (Kind) {
  case Op::ThreadIdx:
    return FromThread;
  case Op::BlockIdx:
    return FromBlock;
  case Op::BlockDim:
  case Op::GridDim:
    return FromShape;
  case Op::Symbol:
    return FromSymbol;
  case Op::Load:
    return FromMemory;
  case Op::Data:
    return FromMemory | FromThread;
  case Op::Unknown:
  case Op::Undefined:
    return FromUnknown | FromThread;
  case Op::Recurrence:
    return FromLoop;
  default:
    return 0;
  }
}

static const Term *baseOf(const Term &New) {
  switch (New.Kind) {
  case Op::Add:
  case Op::And:
  case Op::Or:
  case Op::Recurrence:
  case Op::ExitValue:
    return New[0]->Base;
  case Op::Sub:
    return New[1]->Base ? nullptr : New[0]->Base;
  case Op::Select:
    if (New[1]->isConstant(0))
      return New[2]->Base;
    return New[2]->isConstant(0) || New[1]->space() == New[2]->space()
               ? New[1]->Base
               : nullptr;
  default:
    return nullptr;
  }
}

Term *Terms::create(Op Kind, int64_t Value,
                    std::array<const Term *, 3> Operands) {
  Term &New = All.emplace_back();
  New.Kind = Kind;
  New.Id = All.size() - 1;
  New.Value = Value;
  New.Operands = Operands;
  New.Inputs = ownInputs(Kind);
  for (const Term *Operand : New.operands()) {
    New.Inputs |= Operand->Inputs;
    New.MayWrap |= Operand->MayWrap;
    New.Depth = std::max<unsigned>(New.Depth, Operand->Depth + 1);
  }
  if (Kind == Op::Sub || Kind == Op::Xor ||
      (Kind == Op::Constant && (Value >> 24) != 0))
    New.MayWrap = true;
  if (Kind == Op::Wrap || Kind == Op::Load || New.isComparison())
    New.MayWrap = Kind == Op::Wrap && Value < 0;
  New.Base = baseOf(New);
  return &New;
}

Term *Terms::describe(Term *Described, Origin About) {
  Described->About = &Origins.emplace_back(std::move(About));
  const clang::QualType Type = Described->About->Type;
  if (Described->is(Op::Region) ||
      (!Type.isNull() && (Type->isPointerType() || Type->isReferenceType())))
    Described->Base = Described;
  return Described;
}

unsigned Terms::KeyInfo::getHashValue(const Key &K) {
  const auto &[Kind, Value, A, B, C] = K;
  uint64_t Hash = (static_cast<uint64_t>(Value) << 6) + Kind;
  for (const Term *Operand : {A, B, C})
    Hash = (std::rotl(Hash, 23) ^ std::bit_cast<uintptr_t>(Operand)) *
           0x9E3779B97F4A7C15ULL;
  return Hash >> 32;
}

const Term *Terms::constant(int64_t Value) {
  if (static_cast<uint64_t>(Value) >= SmallConstants.size())
    return intern(Op::Constant, Value);
  const Term *&Slot = SmallConstants[Value];
  return Slot ? Slot : Slot = intern(Op::Constant, Value);
}

Term *Terms::intern(Op Kind, int64_t Value, const Term *A, const Term *B,
                    const Term *C) {
  const std::array Operands = {A, B, C};
  Node *Newest = nullptr;
  unsigned Listed = 0, Depth = 0;
  for (const Term *Operand : Operands)
    if (Operand) {
      Depth = std::max<unsigned>(Depth, Operand->Depth + 1);
      if (!Newest || Operand->Id > Newest->Id)
        Newest = &All[Operand->Id];
    }
  if (Newest && Depth <= MaxDepth) {
    for (Node *User = Newest->NewestUser; User;
         User = User->OlderUser, ++Listed)
      if (User->Kind == Kind && User->Value == Value &&
          User->Operands == Operands)
        return User;
    if (Listed < MaxListedUsers) {
      Term *New = create(Kind, Value, Operands);
      All.back().OlderUser = std::exchange(Newest->NewestUser, &All.back());
      return New;
    }
  }
  Term *&Slot = Interned[{static_cast<unsigned>(Kind), Value, A, B, C}];
  if (Slot)
    return Slot;
  Slot = create(Kind, Value, Operands);
  if (Slot->Depth > MaxDepth)
    Slot = describe(create(Op::Unknown, /*Value=*/MaxDepth, {}),
                    {.Name = "an expression that is nested too deeply"});
  return Slot;
}

const Term *Terms::bytes(int64_t Value, int64_t SizeFactor) {
  if (SizeFactor <= 1 || Value == 0)
    return constant(Value);
  Term *&Slot = ByteCounts[{Value, SizeFactor}];
  if (!Slot) {
    Slot = create(Op::Constant, Value, {});
    Slot->SizeFactor = SizeFactor;
  }
  return Slot;
}

const Term *Terms::real(double Value) {
  return intern(Op::FloatConstant, std::bit_cast<int64_t>(Value));
}

const Term *Terms::symbol(Origin About) {
  return describe(create(Op::Symbol, 0, {}), std::move(About));
}

const Term *Terms::region(Origin About) {
  return describe(create(Op::Region, 0, {}), std::move(About));
}

const Term *Terms::unknown(std::string Reason) {
  return describe(create(Op::Unknown, 0, {}), {.Name = std::move(Reason)});
}

Term *Terms::recurrence(const Loop &Owner, const Term *Start) {
  Term *Variable = create(Op::Recurrence, 0, {Start});
  Variable->Owner = &Owner;
  return Variable;
}

Loop &Terms::loop(const clang::Stmt *Statement, const Loop *Parent) {
  return Loops.emplace_back(Loop{.Statement = Statement, .Parent = Parent});
}

const Term *Terms::load(const Term *Address, Origin About,
                        const Term *Version) {
  // Loads of different types from one address are different values.
  const auto Type =
      reinterpret_cast<intptr_t>(About.Type.getCanonicalType().getTypePtr());
  Term *Loaded = intern(Op::Load, Type, Address, Version);
  return Loaded->About ? Loaded : describe(Loaded, std::move(About));
}

const Term *Terms::opaque(int64_t Function,
                          llvm::ArrayRef<const Term *> Operands) {
  const Term *Result = intern(Op::Opaque, Function);
  for (const Term *Operand : Operands)
    Result = intern(Op::Opaque, Function, Result, Operand);
  return Result;
}

const Term *Terms::withOperands(const Term *Model,
                                std::array<const Term *, 3> Operands) {
  const auto [A, B, C] = Operands;
  return Model->is(Op::Load) ? load(A, *Model->About, B)
                             : intern(Model->Kind, Model->Value, A, B, C);
}

static bool isLiteral(const Term *A) {
  return A->is(Op::Constant) || A->is(Op::FloatConstant);
}

static Op literalKind(Op Kind) {
  const bool IsReal =
      Kind >= Op::RealAdd && Kind != Op::RealLess && Kind != Op::ToInteger;
  return IsReal ? Op::FloatConstant : Op::Constant;
}

static bool isTruthValue(const Term *A) {
  return (A->Kind >= Op::Less && A->Kind <= Op::LogicalOr) ||
         A->is(Op::RealLess);
}

const Term *Terms::truth(const Term *A) {
  if (isTruthValue(A))
    return A;
  return negate(binary(Op::Equal, A, constant(0)));
}

const Term *Terms::unary(Op Kind, const Term *A) {
  if (isLiteral(A))
    return intern(literalKind(Kind), compute(Kind, A->Value, 0));
  if (Kind == Op::Not && A->is(Op::Not))
    return truth((*A)[0]);
  return intern(Kind, 0, A);
}

const Term *Terms::wrap(const Term *A, unsigned Bits, bool Signed) {
  const int64_t Width = Signed ? -static_cast<int64_t>(Bits) : Bits;
  if (A->is(Op::Constant))
    return bytes(compute(Op::Wrap, A->Value, Width), A->SizeFactor);
  return intern(Op::Wrap, Width, A);
}

/// Keeps the constant part of an address outermost, where `splitAddress` and
/// the cells of a `Store` expect it.
const Term *Terms::offset(const Term *Address, const Term *Bytes) {
  const auto [Variable, Fixed] = splitAddress(Address);
  if (Fixed == 0)
    return intern(Op::Add, 0, Address,
                  Address->Base && Bytes->SizeFactor ? constant(Bytes->Value)
                                                     : Bytes);
  if (Bytes->is(Op::Constant))
    return add(Variable, compute(Op::Add, Fixed, Bytes->Value));
  return add(add(Variable, Bytes), Fixed);
}

const Term *Terms::simplify(Op Kind, const Term *A, const Term *B) {
  switch (Kind) {
  case Op::Add:
    if (B->isConstant(0))
      return A;
    if (B->Base && !A->Base)
      return add(B, A);
    return A->Base || B->is(Op::Constant) ? offset(A, B) : nullptr;
  case Op::Sub:
    if (B->is(Op::Constant))
      return add(A, compute(Op::Sub, 0, B->Value));
    return A == B ? constant(0) : nullptr;
  case Op::Mul:
    if (B->isConstant(0))
      return B;
    [[fallthrough]];
  case Op::Div:
    return B->isConstant(1) ? A : nullptr;
  case Op::Shl:
    if (B->is(Op::Constant) && B->Value >= 0 && B->Value < 62)
      return mul(A, int64_t{1} << B->Value);
    return nullptr;
  case Op::Equal:
    if (A == B)
      return constant(1);
    return B->isConstant(0) && A->is(Op::Region) ? constant(0) : nullptr;
  case Op::LogicalAnd:
  case Op::LogicalOr: {
    const int64_t Decisive = Kind == Op::LogicalOr;
    if (B->is(Op::Constant))
      return (B->Value != 0) == Decisive ? constant(Decisive) : A;
    if ((A->is(Op::Not) && (*A)[0] == B) || (B->is(Op::Not) && (*B)[0] == A))
      return constant(Decisive);
    return A == B ? A : nullptr;
  }
  default:
    return nullptr;
  }
}

const Term *Terms::binary(Op Kind, const Term *A, const Term *B) {
  assert(A && B && Kind >= Op::Add && "not an operation on two terms");
  if (isLiteral(A) && isLiteral(B)) {
    if ((Kind == Op::Div || Kind == Op::Rem) && B->Value == 0)
      return unknown("a division by zero");
    if (const int64_t Size = std::max(A->SizeFactor, B->SizeFactor);
        Size && (Kind == Op::Mul || Kind == Op::Add || Kind == Op::Sub))
      return bytes(compute(Kind, A->Value, B->Value), Size);
    return intern(literalKind(Kind), compute(Kind, A->Value, B->Value));
  }
  if (A->is(Op::Constant) &&
      llvm::is_contained({Op::Add, Op::Mul, Op::Equal, Op::LogicalAnd,
                          Op::LogicalOr, Op::Min, Op::Max, Op::And},
                         Kind))
    std::swap(A, B);
  if (const Term *Simpler = simplify(Kind, A, B))
    return Simpler;
  return intern(Kind, 0, A, B);
}

const Term *Terms::select(const Term *Condition, const Term *A, const Term *B) {
  if (Condition->is(Op::Constant))
    return Condition->Value ? A : B;
  if (A == B || B->is(Op::Undefined))
    return A;
  if (A->is(Op::Undefined))
    return B;
  if (Condition->is(Op::Not))
    return select((*Condition)[0], B, A);
  if (A->isConstant(1) && B->isConstant(0))
    return truth(Condition);
  if (Condition->isComparison() && !Condition->is(Op::Equal) && !A->Base) {
    if ((*Condition)[0] == A && (*Condition)[1] == B)
      return binary(Op::Min, A, B);
    if ((*Condition)[0] == B && (*Condition)[1] == A)
      return binary(Op::Max, A, B);
  }
  return intern(Op::Select, 0, Condition, A, B);
}

} // namespace cudalint
