#include "checks/access/rows/FirstLane.h"
#include "checks/access/rows/Reductions.h"
#include "checks/analysis/ast/Source.h"
#include "checks/analysis/trace/Dependence.h"
#include "checks/rewrite/legality/Mutation.h"

using namespace clang;

namespace cudalint {

FirstLane::FirstLane(const TracedBody &Code, ArrayRef<RowLoop> Shared,
                     Editor &Edits)
    : Code(Code) {
  std::vector<const Expr *> Writers;
  forEachSimpleStatement(Code.body(), [&](const Stmt *S, const Stmt *) {
    const auto *E = dyn_cast<Expr>(S);
    if (E &&
        llvm::any_of(Code.trace().Accesses,
                     [&](const Access &A) {
                       return A.writes() && Code.holds(E, A.Site);
                     }) &&
        llvm::none_of(Shared, [&](const RowLoop &Loop) {
          return Code.holds(Loop.header(), E);
        }))
      Writers.push_back(E);
  });
  for (const Expr *S : Writers) {
    for (const VarDecl *Variable : variablesUsedBy(S, Code.function()))
      if (mayChange(S, Variable))
        Edits.refuse("a store also changes '" + Variable->getNameAsString() +
                     "'");
    Stores.push_back({S});
  }

  std::vector<const Expr *> Own = Writers;
  for (const RowLoop &Loop : Shared)
    for (const Reduction &Fold : findReductions(Loop, Code.function()).Found)
      if (Fold.Folds == Reduction::Sum && !variableNamedBy(Fold.Accumulator))
        llvm::append_range(Own, Fold.Mentions);
  for (const Access &A : Code.trace().Accesses) {
    if (isIn(Own, A))
      continue;
    // A shared loop that writes has barriers of its own.
    if (!A.writes())
      Common.push_back(&A);
    else if (llvm::none_of(Shared, [&](const RowLoop &Loop) {
               return llvm::is_contained(Loop.Accesses, &A);
             }))
      Edits.refuse("a store is not a statement of the kernel itself");
  }
  placeBarriers();
}

bool FirstLane::isIn(ArrayRef<const Expr *> Parts, const Access &A) const {
  return llvm::any_of(Parts, [&](const Expr *Part) {
    return Code.holds(Part, TracedBody::siteOf(A));
  });
}

bool FirstLane::concernsOthers(ArrayRef<const Expr *> Writers) const {
  return llvm::any_of(Code.trace().Accesses, [&](const Access &A) {
    return A.writes() && isIn(Writers, A) &&
           llvm::any_of(Common, [&](const Access *Other) {
             return conflictEvenIfApart(A, *Other);
           });
  });
}

/// Stores that follow one another in a block stand between one pair.
void FirstLane::placeBarriers() {
  Store *Previous = nullptr;
  for (Store &Each : Stores) {
    if (!concernsOthers(Each.Statement))
      continue;
    Each.WaitsBefore = Each.WaitsAfter = true;
    const auto *Block = dyn_cast<CompoundStmt>(Code.parent(Each.Statement));
    if (Block && Previous && Block->body_front() != Each.Statement &&
        llvm::find(Block->body(), Each.Statement)[-1] == Previous->Statement &&
        !hasConditional(
            {Previous->Statement->getBeginLoc(), Each.Statement->getEndLoc()},
            Code.function()->getASTContext()))
      Previous->WaitsAfter = Each.WaitsBefore = false;
    Previous = &Each;
  }
}

} // namespace cudalint
