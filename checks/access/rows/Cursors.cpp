#include "checks/access/rows/Cursors.h"
#include "checks/analysis/ast/Source.h"
#include "checks/rewrite/legality/Mutation.h"

using namespace clang;

namespace cudalint {

static const UnaryOperator *operatorAround(const Stmt *S,
                                           const TracedBody &Code) {
  do
    S = Code.parent(S);
  while (isa<ImplicitCastExpr, ParenExpr>(S));
  return dyn_cast<UnaryOperator>(S);
}

/// Whether a site is at the pointer as each iteration finds it.
static bool isAtCursor(const Expr *Site, const Loop &Repeated,
                       const TracedBody &Code) {
  return llvm::any_of(Code.trace().Accesses, [&](const Access &A) {
    return A.Site == Site && A.Address->Owner == &Repeated &&
           A.Address->is(Op::Recurrence) &&
           stepOf(A.Address) == Polynomial(A.Size);
  });
}

std::vector<Cursor> findCursors(const CountedLoop &Loop,
                                const TracedBody &Code) {
  const Stmt *Whole = Loop.Traced->Statement;
  llvm::MapVector<const VarDecl *, Cursor> Found;
  llvm::DenseSet<const VarDecl *> Spoiled;
  for (const DeclRefExpr *Mention : referencesIn(Whole)) {
    const auto *Pointer = cast<VarDecl>(Mention->getDecl());
    if (!Pointer->getType()->isPointerType() || !Pointer->hasLocalStorage())
      continue;
    Cursor &Own = Found.try_emplace(Pointer, Cursor{Pointer}).first->second;
    const UnaryOperator *Use = operatorAround(Mention, Code);
    if (Use && Use->isIncrementOp() && !Own.Increment) {
      Own.Increment = Use;
      if (Code.holds(Loop.Increment, Use) || Code.parent(Use) == Loop.Body)
        continue;
      Use = operatorAround(Use, Code);
    }
    if (Use && Use->getOpcode() == UO_Deref &&
        isAtCursor(Use, *Loop.Traced, Code))
      Own.Sites.push_back(Use);
    else
      Spoiled.insert(Pointer);
  }
  std::vector<Cursor> Cursors;
  for (const auto &[Pointer, Own] : Found)
    if (Own.Increment && !Own.Sites.empty() && !Spoiled.contains(Pointer) &&
        !Code.holds(Whole, Code.declarationOf(Pointer)) &&
        !isReachedIndirectly(Whole, Pointer))
      Cursors.push_back(Own);
  return Cursors;
}

} // namespace cudalint
