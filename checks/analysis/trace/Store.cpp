#include "checks/analysis/trace/Store.h"
#include "clang/AST/Decl.h"

using namespace clang;

namespace cudalint {

static bool isLocal(const Term *Base) {
  return Base && Base->is(Op::Region) && Base->About->Memory == Space::Local;
}

const Term *Store::valueOf(Cell Where) {
  if (const Term *Value = Values.lookup(Where))
    return Value;
  const Term *First = Initial.lookup(Where);
  return First ? First : T.undefined();
}

void Store::set(Cell Where, const Term *Value) {
  assert(Value && "a cell without a value holds `undefined`");
  const Term *&Slot = Values[Where];
  if (Slot == Value)
    return;
  Journal.emplace_back(Where, Slot);
  Slot = Value;
}

Store::Changes Store::changesSince(Mark Start, unsigned FirstInner) const {
  Changes Before;
  for (const auto &[Where, Old] : llvm::drop_begin(Journal, Start))
    if (!isLocal(Where.first->Base) || Where.first->Base->Id < FirstInner)
      Before.try_emplace(Where, Old);
  Changes Now;
  for (const auto &[Where, Old] : Before)
    if (const Term *Value = Values.lookup(Where); Value != Old)
      Now.try_emplace(Where, Value);
  return Now;
}

void Store::rollBack(Mark Start) {
  assert(Start <= mark() && "an inner path has undone more than it did");
  for (; Journal.size() > Start; Journal.pop_back())
    Values[Journal.back().first] = Journal.back().second;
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

const Term *Store::read(const Term *Address, QualType Type,
                        llvm::function_ref<std::string()> Name) {
  const Cell Where = splitAddress(Address);
  if (const Term &Choice = *Where.first; Choice.is(Op::Select))
    return T.select(Choice[0], read(T.add(Choice[1], Where.second), Type, Name),
                    read(T.add(Choice[2], Where.second), Type, Name));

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
    CellTypes[Where] = Type;
    return Initial[Where] =
               T.symbol({.Name = Name(), .Type = Type, .Memory = Space::Host});
  }
  const QualType Written = typeOf(Where);
  const bool Reinterpreted =
      Types.sizeOf(Written) != Types.sizeOf(Type) ||
      Written->isFloatingType() != Type->isFloatingType();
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
    WriteIf(Choice[0], T.add(Choice[1], Where.second));
    WriteIf(T.negate(Choice[0]), T.add(Choice[2], Where.second));
    return;
  }
  if (isUntracked(Address))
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
  CellTypes[Where] = Type;
  set(Where, Value);
}

} // namespace cudalint
