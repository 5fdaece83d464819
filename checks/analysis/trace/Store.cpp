#include "checks/analysis/trace/Store.h"
#include "checks/analysis/symbolic/Polynomial.h"
#include "clang/AST/Decl.h"

using namespace clang;

namespace cudalint {

static bool isLocal(const Term *Base) {
  return Base && Base->is(Op::Region) && Base->About->Memory == Space::Local;
}

/// Each read or write through a choice of addresses takes every way through it,
/// and their number can double with each branch.
static bool hasTooManyWays(const Term *Choice) {
  constexpr unsigned MaxWays = 64;
  SmallVector<const Term *> Pending = {Choice};
  for (unsigned Ways = 1; !Pending.empty();)
    if (const Term &Next = *splitAddress(Pending.pop_back_val()).first;
        Next.is(Op::Select)) {
      if (++Ways > MaxWays)
        return true;
      Pending.append({Next[1], Next[2]});
    }
  return false;
}

const Term *Store::valueOf(Cell Where) {
  const Contents Held = Cells.lookup(Where);
  if (Held.Value)
    return Held.Value;
  return Held.Initial ? Held.Initial : T.undefined();
}

void Store::set(Cell Where, const Term *Value) {
  assert(Value && "a cell without a value holds `undefined`");
  Contents &Held = Cells[Where];
  if (!std::exchange(Held.WasWritten, true) && Running == Side::Host)
    Written[Where.first->Base].push_back(Where);
  if (Held.Value != Value)
    Journal.emplace_back(Where, std::exchange(Held.Value, Value));
}

Store::Changes Store::changesSince(Mark Start, unsigned FirstInner) const {
  Changes Before;
  for (const auto &[Where, Old] : llvm::drop_begin(Journal, Start))
    if (!isLocal(Where.first->Base) || Where.first->Base->Id < FirstInner)
      Before.try_emplace(Where, Old);
  Changes Now;
  for (const auto &[Where, Old] : Before)
    if (const Term *Value = Cells.lookup(Where).Value; Value != Old)
      Now.try_emplace(Where, Value);
  return Now;
}

Store::Changes Store::changesAt(const Term *Base) const {
  Changes Now;
  if (const auto *Found = Written.find(Base); Found != Written.end())
    for (const Cell &Where : Found->second)
      if (const Term *Value = Cells.lookup(Where).Value)
        Now.try_emplace(Where, Value);
  return Now;
}

void Store::rollBack(Mark Start) {
  assert(Start <= mark() && "an inner path has undone more than it did");
  for (; Journal.size() > Start; Journal.pop_back())
    Cells[Journal.back().first].Value = Journal.back().second;
}

bool Store::isUntracked(const Term *Address) {
  const Term *Base = Address->Base;
  return isLocal(Base) &&
         Types.of(Base->About->Type).inLongArray(splitAddress(Address).second);
}

/// The scalars that an address with a variable index into a local may name.
std::vector<const Leaf *> Store::reachedBy(const Term *Address) {
  const auto [Variable, Offset] = splitAddress(Address);
  std::vector<const Leaf *> Reached;
  if (!isLocal(Address->Base) || Variable == Address->Base)
    return Reached;
  const Layout &Object = Types.of(Address->Base->About->Type);
  int64_t Array = -1;
  for (const Leaf &Scalar : Object.Leaves)
    if (Scalar.Offset == Offset)
      Array = Scalar.Array;
  for (const Leaf &Scalar : Object.Leaves)
    if (Array < 0 || Scalar.Array == Array)
      Reached.push_back(&Scalar);
  return Reached;
}

std::optional<Store::Cell> Store::originOf(const Term *Symbol) const {
  const auto Found = Origins.find(Symbol);
  return Found == Origins.end() ? std::nullopt : std::optional(Found->second);
}

bool Store::writeEachElement(const Term *Address, const Term *Value) {
  if (Kept.empty() || !Address->Base || !Address->has(FromLoop))
    return false;
  bool IsKept = false;
  walk(Value,
       [&](const Term *Part) { return !(IsKept |= Kept.contains(Part)); });
  if (!IsKept)
    return false;
  const auto [Variable, Offset] = splitAddress(Address);
  const Polynomial Sum = Expander()(Variable);
  int64_t Stride = 0;
  for (const auto &[Factors, Weight] : Sum.products())
    if (Factors.size() == 1 && Factors[0]->is(Op::Recurrence))
      Stride = Weight;
  auto &Known = Arrays[Address->Base];
  llvm::erase_if(Known, [&](const Elements &E) { return E.Offset == Offset; });
  Known.push_back({Offset, Stride, Value});
  return true;
}

/// Whether nothing but an array's elements lies at a base.
static bool isOnlyArray(const Term *Base) {
  const QualType Type = Base->About->Type;
  return !Type.isNull() &&
         (Type->isArrayType() ||
          (Type->isPointerType() && !Type->getPointeeType()->isRecordType()));
}

const Term *Store::readAnyElement(const Term *Address) {
  const auto Found = Arrays.find(Address->Base);
  if (Found == Arrays.end())
    return nullptr;
  const Cell Where = splitAddress(Address);
  // An element that has been given a value of its own keeps that.
  if (const Contents Own = Cells.lookup(Where);
      Own.Value && Own.Value != Own.Initial && !Own.Value->isConstant(0))
    return nullptr;
  // Where an array is a member, what lies beyond its first element may be
  // another member.
  for (const auto &[Offset, Stride, Value] : Found->second)
    if (Where.second == Offset ||
        (Offset < Stride && Where.second % Stride == Offset &&
         isOnlyArray(Address->Base)))
      return Value;
  return nullptr;
}

const Term *Store::anyValue(QualType Type) {
  return Running == Side::Host ? T.symbol({.Type = Type, .Memory = Space::Host})
                               : T.unknown("one of very many variables");
}

const Term *Store::read(const Term *Address, QualType Type,
                        llvm::function_ref<std::string()> Name) {
  const Cell Where = splitAddress(Address);
  if (const Term &Choice = *Where.first; Choice.is(Op::Select))
    return hasTooManyWays(&Choice)
               ? anyValue(Type)
               : T.select(Choice[0],
                          read(T.add(Choice[1], Where.second), Type, Name),
                          read(T.add(Choice[2], Where.second), Type, Name));

  if (const Term *Value = readAnyElement(Address))
    return Value;
  if (isUntracked(Address)) {
    if (Running == Side::Host)
      return T.symbol({.Name = Name(), .Type = Type, .Memory = Space::Host});
    // A parameter's array is the same for all threads; a local one is not.
    if (isa_and_nonnull<ParmVarDecl>(Address->Base->About->Declaration))
      return T.load(Address, {.Name = Name(), .Type = Type});
    return T.data();
  }

  if (const auto Reached = reachedBy(Address); !Reached.empty()) {
    if (Running == Side::Device && Type->isFloatingType())
      return T.data();
    const Term *Value = T.undefined();
    for (const Leaf *Scalar : Reached) {
      const Term *Element = T.add(Address->Base, Scalar->Offset);
      Value = T.select(T.binary(Op::Equal, Address, Element),
                       read(Element, Type, Name), Value);
    }
    return Value;
  }

  const Term *Value = valueOf(Where);
  if (Value->is(Op::Undefined)) {
    if (Running == Side::Device)
      return Value;
    Cells[Where].Type = Type;
    Value = T.symbol({.Name = Name(), .Type = Type, .Memory = Space::Host});
    Origins[Value] = Where;
    return Cells[Where].Initial = Value;
  }
  const QualType Stored = typeOf(Where);
  if (Stored == Type)
    return Value;
  const bool Reinterpreted = Types.sizeOf(Stored) != Types.sizeOf(Type) ||
                             Stored->isFloatingType() != Type->isFloatingType();
  return Reinterpreted && !Value->isConstant(0) ? T.opaque(0, Value) : Value;
}

void Store::write(const Term *Address, QualType Type, const Term *Value) {
  const Cell Where = splitAddress(Address);
  const auto Unnamed = [] { return std::string(); };
  const auto WriteIf = [&](const Term *Condition, const Term *Target) {
    write(Target, Type,
          T.select(Condition, Value, read(Target, Type, Unnamed)));
  };
  if (const Term &Choice = *Where.first; Choice.is(Op::Select)) {
    if (hasTooManyWays(&Choice)) {
      for (const Term *Either : alternativesOf(&Choice))
        if (!splitAddress(Either).first->is(Op::Select))
          write(T.add(Either, Where.second), Type, anyValue(Type));
      return;
    }
    WriteIf(Choice[0], T.add(Choice[1], Where.second));
    WriteIf(T.negate(Choice[0]), T.add(Choice[2], Where.second));
    return;
  }
  if (writeEachElement(Address, Value) || isUntracked(Address))
    return;
  if (const auto Reached = reachedBy(Address); !Reached.empty()) {
    for (const Leaf *Scalar : Reached) {
      const Term *Element = T.add(Address->Base, Scalar->Offset);
      if (Running == Side::Device && Type->isFloatingType())
        write(Element, Scalar->Type, T.data());
      else
        WriteIf(T.binary(Op::Equal, Address, Element), Element);
    }
    return;
  }
  // Memory that outlives the trace held something before a conditional write.
  if (Running == Side::Host && !isLocal(Address->Base))
    read(Address, Type, Unnamed);
  Cells[Where].Type = Type;
  set(Where, Value);
}

} // namespace cudalint
