#include "checks/analysis/trace/Aliasing.h"
#include "clang/AST/ASTContext.h"

using namespace clang;

namespace cudalint {

static bool isRestricted(const Term *Base) {
  const auto *Parameter =
      dyn_cast_or_null<ParmVarDecl>(Base->About->Declaration);
  return Parameter && Parameter->getType().isRestrictQualified();
}

/// All `extern __shared__` arrays of a kernel start at one address.
static bool isDynamicShared(const Term *Base) {
  const auto *Variable = dyn_cast_or_null<VarDecl>(Base->About->Declaration);
  return Variable && Base->space() == Space::Shared &&
         Variable->hasExternalStorage();
}

bool mayAlias(const Term *A, const Term *B) {
  if (!A || !B || A == B)
    return true;
  if (A->space() != B->space())
    return A->space() == Space::Unknown || B->space() == Space::Unknown;
  if (A->is(Op::Region) && B->is(Op::Region))
    return isDynamicShared(A) && isDynamicShared(B);
  return !isRestricted(A) && !isRestricted(B);
}

SmallVector<const Term *, 2> basesOf(const Term *Address) {
  SmallVector<const Term *, 2> Bases = {Address->Base};
  walk(Address, [&](const Term *Part) {
    if (Part->Base && !llvm::is_contained(Bases, Part->Base))
      Bases.push_back(Part->Base);
    return Part->Base && Part != Part->Base;
  });
  return Bases;
}

bool hasOneBase(const Term *Address) { return basesOf(Address).size() == 1; }

MemoryVersions::MemoryVersions(Terms &T, Store &Objects,
                               const ASTContext &Context,
                               ArrayRef<std::vector<const Term *>> Parameters)
    : T(T), Objects(Objects), Type(Context.IntTy),
      SharedCell(T.region({.Type = Type, .Memory = Space::Local})),
      OtherCell(T.region({.Type = Type, .Memory = Space::Local})) {
  for (const std::vector<const Term *> &Symbols : Parameters)
    for (const Term *Symbol : Symbols)
      if (isRestricted(Symbol))
        Restricted[Symbol] = T.region({.Type = Type, .Memory = Space::Local});
  writeAll();
}

const Term *MemoryVersions::cellOf(const Term *Address) const {
  if (const Term *Own = Restricted.lookup(Address->Base))
    return Own;
  return Address->space() == Space::Shared ? SharedCell : OtherCell;
}

void MemoryVersions::renew(const Term *Cell) {
  Objects.write(Cell, Type, T.symbol({.Type = Type}));
}

const Term *MemoryVersions::at(const Term *Address) {
  if (Address->space() == Space::Constant)
    return nullptr;
  // Nothing says which stores reach a pointer that may lead anywhere.
  if (Address->space() == Space::Unknown || !hasOneBase(Address))
    return T.unknown("memory that may have changed");
  return Objects.valueOf({cellOf(Address), 0});
}

void MemoryVersions::write(const Term *Address) {
  // A loop may yet point a pointer that it carries at another buffer.
  bool Recurrent = false;
  walk(Address, [&](const Term *Part) {
    Recurrent |= Part->Base && Part->is(Op::Recurrence);
    return Part->Base && Part != Part->Base;
  });
  if (Recurrent || Address->space() == Space::Unknown || !hasOneBase(Address))
    writeAll();
  else
    renew(cellOf(Address));
}

void MemoryVersions::writeAll() {
  for (const Term *Cell : llvm::make_second_range(Restricted))
    renew(Cell);
  renew(SharedCell);
  renew(OtherCell);
}

} // namespace cudalint
