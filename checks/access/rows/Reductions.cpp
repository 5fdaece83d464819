#include "checks/access/rows/Reductions.h"
#include "checks/analysis/ast/Source.h"
#include "checks/analysis/trace/Dependence.h"
#include "checks/rewrite/legality/Mutation.h"

using namespace clang;

namespace cudalint {

void forEachSimpleStatement(
    const Stmt *S, llvm::function_ref<void(const Stmt *, const Stmt *)> Visit) {
  SmallVector<const Stmt *> Parts;
  if (isa<CompoundStmt, AttributedStmt>(S))
    llvm::append_range(Parts, S->children());
  else if (const auto *If = dyn_cast<IfStmt>(S))
    Parts = {If->getThen(), If->getElse()};
  else if (const auto *For = dyn_cast<ForStmt>(S))
    Parts = {For->getBody()};
  else if (const auto *While = dyn_cast<WhileStmt>(S))
    Parts = {While->getBody()};
  for (const Stmt *Part : Parts)
    if (Part) {
      Visit(Part, S);
      forEachSimpleStatement(Part, Visit);
    }
}

static bool isSame(const Expr *A, const Expr *B, const ASTContext &Context) {
  llvm::FoldingSetNodeID First;
  llvm::FoldingSetNodeID Second;
  A->IgnoreParenImpCasts()->Profile(First, Context, /*Canonical=*/true);
  B->IgnoreParenImpCasts()->Profile(Second, Context, /*Canonical=*/true);
  return First == Second;
}

static const BinaryOperator *asAssignment(const Stmt *S) {
  if (const auto *Block = dyn_cast<CompoundStmt>(S);
      Block && Block->size() == 1)
    S = Block->body_front();
  const auto *E = dyn_cast<Expr>(S);
  const auto *Binary =
      E ? dyn_cast<BinaryOperator>(E->IgnoreImplicit()) : nullptr;
  return Binary && Binary->isAssignmentOp() ? Binary : nullptr;
}

/// `if (v > m) m = v;`
static std::optional<Reduction> readComparison(const IfStmt *If,
                                               const ASTContext &Context) {
  const BinaryOperator *Keep = asAssignment(If->getThen());
  const auto *Test =
      dyn_cast<BinaryOperator>(If->getCond()->IgnoreParenImpCasts());
  if (!Keep || Keep->getOpcode() != BO_Assign || If->getElse() || !Test ||
      !Test->isRelationalOp())
    return std::nullopt;
  const Expr *Larger = Test->getLHS();
  const Expr *Smaller = Test->getRHS();
  if (Test->getOpcode() == BO_LT || Test->getOpcode() == BO_LE)
    std::swap(Larger, Smaller);
  for (const auto &[Old, New, Function] :
       {std::tuple(Smaller, Larger, "max"), std::tuple(Larger, Smaller, "min")})
    if (isSame(Old, Keep->getLHS(), Context) &&
        isSame(New, Keep->getRHS(), Context))
      return Reduction{
          Reduction::Extremum, Keep->getLHS(), {Keep->getLHS(), Old}, Function};
  return std::nullopt;
}

/// `s += v`, `s = s + v` and `m = max(m, v)`.
static std::optional<Reduction> readFold(const Stmt *S,
                                         const ASTContext &Context) {
  if (const auto *If = dyn_cast<IfStmt>(S))
    return readComparison(If, Context);
  const BinaryOperator *Assignment = isa<Expr>(S) ? asAssignment(S) : nullptr;
  if (!Assignment)
    return std::nullopt;
  const Expr *Target = Assignment->getLHS();
  if (Assignment->getOpcode() == BO_AddAssign ||
      Assignment->getOpcode() == BO_SubAssign)
    return Reduction{Reduction::Sum, Target, {Target}};
  if (Assignment->getOpcode() != BO_Assign)
    return std::nullopt;
  const Expr *Value = Assignment->getRHS()->IgnoreParenImpCasts();
  if (const auto *Add = dyn_cast<BinaryOperator>(Value);
      Add && Add->getOpcode() == BO_Add)
    for (const Expr *Side : {Add->getLHS(), Add->getRHS()})
      if (isSame(Side, Target, Context))
        return Reduction{Reduction::Sum, Target, {Target, Side}};
  const auto *Call = dyn_cast<CallExpr>(Value);
  const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
  if (Callee && isLibrary(Callee) && namespaceOf(Callee).empty() &&
      llvm::is_contained({"max", "min", "fmax", "fmin", "fmaxf", "fminf"},
                         nameOf(Callee)))
    for (const Expr *Side : Call->arguments())
      if (isSame(Side, Target, Context))
        return Reduction{
            Reduction::Extremum, Target, {Target, Side}, nameOf(Callee).str()};
  return std::nullopt;
}

static bool mentions(const Reduction &Fold, const Expr *E) {
  return llvm::any_of(Fold.Mentions, [&](const Expr *Mention) {
    return Mention->IgnoreParenImpCasts() == E;
  });
}

static std::string findDependence(const RowLoop &Loop,
                                  const FunctionDecl *Holder,
                                  ArrayRef<Reduction> Folds,
                                  const llvm::DenseSet<const Decl *> &Inner) {
  const auto IsFolded = [&](const Expr *E) {
    return llvm::any_of(
        Folds, [&](const Reduction &Fold) { return mentions(Fold, E); });
  };
  std::string WhyRefused;
  const Stmt *Body = Loop.Body;
  for (const VarDecl *Variable : variablesUsedBy(Body, Holder)) {
    if (Inner.contains(Variable) || !mayChange(Body, Variable))
      continue;
    std::array<unsigned, 2> Uses = {};
    forEach<DeclRefExpr>(Body, [&](const DeclRefExpr *Reference) {
      Uses[IsFolded(Reference)] += Reference->getDecl() == Variable;
    });
    if (Uses[false] > 0 || Uses[true] == 0 ||
        isReachedIndirectly(Body, Variable))
      WhyRefused =
          "'" + Variable->getNameAsString() +
          "' is carried through the loop, and is no plain sum or extremum";
  }
  for (const Access *A : Loop.Accesses) {
    if (!A->writes())
      continue;
    const bool IsRow =
        llvm::any_of(Loop.Streams, [&](const RowLoop::Stream &Stream) {
          return Stream.Address == A->Address;
        });
    for (const Access *Other : Loop.Accesses)
      if (const Conflict Found = conflictBetween(*A, *Other);
          (A->Kind != AccessKind::Atomic ||
           Other->Kind != AccessKind::Atomic) &&
          (Found == Conflict::SameBuffer || (Found == Conflict::SameAddress &&
                                             !IsRow && !IsFolded(Other->Site))))
        WhyRefused = "the iterations depend on each other through '" +
                     A->Address->Base->About->Name + "'";
  }
  return WhyRefused;
}

Reductions findReductions(const RowLoop &Loop, const FunctionDecl *Holder) {
  const ASTContext &Context = Holder->getASTContext();
  llvm::DenseSet<const Decl *> Inner, Cursors;
  forEach<DeclStmt>(Loop.Body,
                    [&](const DeclStmt *S) { Inner.insert_range(S->decls()); });
  for (const Cursor &Moving : Loop.Cursors)
    Cursors.insert(Moving.Pointer);
  const auto Outlives = [&](const Expr *Target) {
    if (const VarDecl *Variable = variableNamedBy(Target))
      return Variable->hasLocalStorage() && !Inner.contains(Variable) &&
             !Variable->getType()->isReferenceType();
    bool Hoistable = true;
    forEach<DeclRefExpr>(Target, [&](const DeclRefExpr *Reference) {
      Hoistable &= !Inner.contains(Reference->getDecl());
    });
    return Hoistable && llvm::any_of(Loop.Accesses, [&](const Access *A) {
             return A->Site == Target->IgnoreParenImpCasts() &&
                    !changesIn(A->Address, *Loop.Traced);
           });
  };

  Reductions Result;
  forEachSimpleStatement(Loop.header(), [&](const Stmt *S, const Stmt *) {
    std::optional<Reduction> Fold = readFold(S, Context);
    if (!Fold || !Outlives(Fold->Accumulator))
      return;
    const QualType Type = Fold->Accumulator->getType();
    const auto *Assignment = dyn_cast<CompoundAssignOperator>(S);
    if (!Type->isArithmeticType() || Context.getTypeSize(Type) < 32 ||
        (Type->isIntegerType() && Assignment &&
         Assignment->getRHS()->getType()->isFloatingType()) ||
        (Fold->Folds == Reduction::Extremum &&
         !variableNamedBy(Fold->Accumulator)))
      return;
    const auto Known = llvm::find_if(Result.Found, [&](const Reduction &Other) {
      return isSame(Other.Accumulator, Fold->Accumulator, Context);
    });
    if (Known == Result.Found.end())
      Result.Found.push_back(std::move(*Fold));
    else if (Known->Function == Fold->Function)
      llvm::append_range(Known->Mentions, Fold->Mentions);
  });
  Inner.insert_range(Cursors);
  Result.WhyRefused = findDependence(Loop, Holder, Result.Found, Inner);
  return Result;
}

} // namespace cudalint
