#include "checks/pitch/faults/Origins.h"

using namespace clang;

namespace cudalint {

SmallVector<const Expr *> originsOf(const Expr *E, const CallPath *Path) {
  llvm::SmallSetVector<const Expr *, 4> Origins;
  while (E && Origins.insert(E = E->IgnoreParenCasts())) {
    const auto *Name = dyn_cast<DeclRefExpr>(E);
    const auto *Variable = Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
    const auto *Parameter = dyn_cast_or_null<ParmVarDecl>(Variable);
    const auto *Call = dyn_cast_or_null<CallExpr>(Path->Site);
    E = Variable && !Parameter ? Variable->getInit() : nullptr;
    if (Parameter && Call && !isa<CXXOperatorCallExpr>(Call) &&
        Parameter->getDeclContext() == Path->Function &&
        Parameter->getFunctionScopeIndex() < Call->getNumArgs()) {
      E = Call->getArg(Parameter->getFunctionScopeIndex());
      Path = Path->Caller;
    }
  }
  return {Origins.begin(), Origins.end()};
}

const MemberExpr *memberBehind(const Expr *E, const CallPath *Path) {
  if (!E)
    return nullptr;
  E = originsOf(E, Path).back();
  if (const auto *Getter = dyn_cast<CXXMemberCallExpr>(E);
      Getter && Getter->getNumArgs() == 0)
    E = Getter->getCallee()->IgnoreParens();
  return dyn_cast<MemberExpr>(E);
}

const Expr *writtenArgument(const Launch &From, unsigned Index) {
  const auto *Call = dyn_cast<CUDAKernelCallExpr>(From.Site);
  return Call && Index < Call->getNumArgs() ? Call->getArg(Index) : nullptr;
}

} // namespace cudalint
