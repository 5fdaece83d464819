#include "checks/rewrite/legality/Sums.h"
#include "checks/analysis/ast/Index.h"
#include "checks/analysis/ast/Source.h"
#include "checks/rewrite/legality/Mutation.h"

using namespace clang;

namespace cudalint {

/// Whether a variable's initializer would give its value anywhere in its scope.
static bool canStandFor(const VarDecl *Variable, const FunctionDecl *Holder) {
  const Stmt *Body = Holder->getBody();
  const Expr *Init = Variable->getInit();
  if (!Init || isa<ParmVarDecl>(Variable) || !Variable->hasLocalStorage() ||
      !Variable->getType()->isIntegerType() || mayChange(Body, Variable) ||
      Init->HasSideEffects(Variable->getASTContext(), false))
    return false;
  llvm::StringMap<unsigned> Declared;
  forEach<DeclStmt>(Body, [&](const DeclStmt *Declarations) {
    for (const Decl *Each : Declarations->decls())
      if (const auto *Named = dyn_cast<VarDecl>(Each))
        Declared[Named->getName()] +=
            Named->getLocation() > Variable->getLocation();
  });
  // A loop counter changes only where the variable is out of scope.
  const auto IsCounter = [&](const VarDecl *Used) {
    bool Counts = false;
    forEach<ForStmt>(Body, [&](const ForStmt *For) {
      const auto *Declarations = dyn_cast_or_null<DeclStmt>(For->getInit());
      Counts |= Declarations &&
                llvm::is_contained(Declarations->decls(), Used) &&
                !mayChange(For->getBody(), Used);
    });
    return Counts;
  };
  bool Stable = true;
  forEachStatement(Init, [&](const Stmt *S) {
    const auto *Unary = dyn_cast<UnaryOperator>(S);
    if (isa<ArraySubscriptExpr>(S) || (Unary && Unary->getOpcode() == UO_Deref))
      Stable = false;
    const auto *Reference = dyn_cast<DeclRefExpr>(S);
    if (const auto *Used =
            Reference ? dyn_cast<VarDecl>(Reference->getDecl()) : nullptr)
      Stable &= Declared.lookup(Used->getName()) == 0 &&
                (!mayChange(Body, Used) || IsCounter(Used));
  });
  return Stable;
}

SmallVector<Addend> addendsOf(const Expr *Sum, const FunctionDecl *Holder,
                              llvm::function_ref<bool(const Expr *)> LookInto) {
  SmallVector<Addend> Addends;
  SmallVector<Addend> Pending = {{Sum}};
  while (!Pending.empty()) {
    const Addend Next = Pending.pop_back_val();
    const Expr *Bare = Next.Value->IgnoreParenImpCasts();
    const auto *Binary = dyn_cast<BinaryOperator>(Bare);
    const VarDecl *Variable = variableNamedBy(Bare);
    if (Binary && Binary->isAdditiveOp() &&
        Binary->getType()->isIntegerType()) {
      Pending.push_back({Binary->getRHS(),
                         Next.Subtracted != (Binary->getOpcode() == BO_Sub)});
      Pending.push_back({Binary->getLHS(), Next.Subtracted});
    } else if (Variable && LookInto(Next.Value) &&
               canStandFor(Variable, Holder)) {
      Pending.push_back({Variable->getInit(), Next.Subtracted});
    } else {
      Addends.push_back(Next);
    }
  }
  return Addends;
}

SmallVector<const Expr *> factorsOf(const Expr *Product) {
  SmallVector<const Expr *> Factors;
  SmallVector<const Expr *> Pending = {Product};
  while (!Pending.empty()) {
    const Expr *Next = Pending.pop_back_val();
    const auto *Binary = dyn_cast<BinaryOperator>(Next->IgnoreParenImpCasts());
    if (Binary && Binary->getOpcode() == BO_Mul)
      Pending.append({Binary->getRHS(), Binary->getLHS()});
    else
      Factors.push_back(Next);
  }
  return Factors;
}

std::string spellSum(ArrayRef<std::pair<std::string, bool>> Addends) {
  std::string Text;
  for (const auto &[Part, Subtracted] : Addends) {
    if (!Text.empty())
      Text += Subtracted ? " - " : " + ";
    else if (Subtracted)
      Text += "-";
    Text += Part;
  }
  return Text;
}

} // namespace cudalint
