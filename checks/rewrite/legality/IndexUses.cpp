#include "checks/rewrite/legality/IndexUses.h"
#include "checks/analysis/ast/Index.h"
#include "checks/analysis/ast/Source.h"

using namespace clang;

namespace cudalint {

void requireBuiltins(const FunctionDecl *Kernel, Editor &Edits) {
  SmallVector<const Decl *> Own(Kernel->decls());
  llvm::append_range(Own, Kernel->parameters());
  for (const Decl *Declared : Own)
    if (const auto *Variable = dyn_cast<VarDecl>(Declared);
        Variable && llvm::is_contained({"threadIdx", "blockIdx", "blockDim"},
                                       Variable->getName()))
      Edits.refuse("the kernel has a '" + Variable->getNameAsString() +
                   "' of its own");
}

std::vector<IndexUse> findIndexUses(const FunctionDecl *Kernel, Editor &Edits) {
  requireBuiltins(Kernel, Edits);
  std::vector<IndexUse> Uses;
  llvm::DenseSet<const Stmt *> InLambdas;
  forEach<LambdaExpr>(Kernel->getBody(), [&](const LambdaExpr *Lambda) {
    if (Lambda->getCaptureDefault() == LCD_None)
      forEachStatement(Lambda->getBody(),
                       [&](const Stmt *S) { InLambdas.insert(S); });
  });
  const auto Resolve = [](const Expr *E) {
    const auto *Shared = dyn_cast<OpaqueValueExpr>(E);
    return (Shared ? Shared->getSourceExpr() : E)->IgnoreParens();
  };
  llvm::DenseSet<const Expr *> WithAxis;
  forEach<Expr>(Kernel->getBody(), [&](const Expr *E) {
    if (const auto *Property = dyn_cast<MSPropertyRefExpr>(E)) {
      const Expr *Base = Resolve(Property->getBaseExpr());
      if (const auto Variable = builtinNamedBy(Base)) {
        WithAxis.insert(Base);
        const char Axis = Property->getPropertyDecl()->getName().front();
        Uses.push_back(
            {{*Variable, static_cast<unsigned>(Axis - 'x')},
             {Property->getBaseExpr()->getBeginLoc(), Property->getMemberLoc()},
             Property->getMemberLoc(),
             InLambdas.contains(E)});
      }
    } else if (builtinNamedBy(E) && !WithAxis.contains(E)) {
      Edits.refuse("the kernel uses '" + textOf(E, Kernel->getASTContext()) +
                   "' as a whole");
    }
  });
  return Uses;
}

} // namespace cudalint
