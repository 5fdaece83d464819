#include "checks/rewrite/legality/TracedBody.h"
#include "checks/analysis/ast/Source.h"
#include "checks/analysis/trace/Dependence.h"
#include "checks/rewrite/legality/Instantiations.h"
#include "checks/rewrite/legality/KernelTraits.h"
#include "checks/rewrite/legality/Mutation.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace cudalint {

TracedBody::TracedBody(const Kernel &Subject, const KernelTrace &Trace)
    : Function(Subject.Function), Body(cast<CompoundStmt>(Function->getBody())),
      Trace(Trace), Parents(parentsIn(Function)) {
  forEach<DeclStmt>(Body, [&](const DeclStmt *S) {
    for (const Decl *Declared : S->decls())
      if (const auto *Variable = dyn_cast<VarDecl>(Declared))
        Declarations[Variable] = S;
  });
}

bool TracedBody::precedes(const Stmt *A, const Stmt *B) const {
  return Function->getASTContext().getSourceManager().isBeforeInTranslationUnit(
      A->getEndLoc(), B->getBeginLoc());
}

const Stmt *TracedBody::loopAround(const Stmt *S) const {
  do
    S = parent(S);
  while (S && !isLoop(S));
  return S;
}

const Expr *TracedBody::siteOf(const Access &A) {
  const Expr *Site = A.Site;
  for (const CallPath *Path = A.Path; Path->Caller; Path = Path->Caller)
    Site = Path->Site;
  return Site;
}

bool TracedBody::takesAddressOf(const Expr *Site) const {
  const SourceManager &Sources = Function->getASTContext().getSourceManager();
  const auto Written = [&](const Expr *E) {
    return std::pair(Sources.getFileLoc(E->getBeginLoc()),
                     Sources.getFileLoc(E->getEndLoc()));
  };
  bool Takes = false;
  forEach<UnaryOperator>(Body, [&](const UnaryOperator *Unary) {
    if (Unary->getOpcode() != UO_AddrOf ||
        Written(Unary->getSubExpr()->IgnoreParenImpCasts()) != Written(Site))
      return;
    const auto *Call =
        dyn_cast_or_null<CallExpr>(Parents.getParentIgnoreParenCasts(Unary));
    Takes |= !Call || nameOf(Call->getDirectCallee()) != "__ldg";
  });
  return Takes;
}

const Expr *TracedBody::copyBy(const Access &A) const {
  const Stmt *User = parent(A.Site);
  if (!User)
    return nullptr;
  const auto IsTransparent = [](const Stmt *S) {
    const auto *Cast = dyn_cast<ImplicitCastExpr>(S);
    return isa<ParenExpr>(S) || (Cast && Cast->getCastKind() == CK_NoOp);
  };
  while (IsTransparent(User))
    User = parent(User);
  if (const auto *Cast = dyn_cast<ImplicitCastExpr>(User))
    return Cast->getCastKind() == CK_LValueToRValue ? A.Site : nullptr;
  if (const auto *Copy = dyn_cast<CXXConstructExpr>(User))
    return Copy->getConstructor()->isTrivial() ? A.Site : nullptr;
  if (const auto *Call = dyn_cast<CXXOperatorCallExpr>(User))
    return Call->getOperator() == OO_Equal &&
                   Call->getDirectCallee()->isTrivial()
               ? A.Site
               : nullptr;
  if (const auto *Assignment = dyn_cast<BinaryOperator>(User))
    return Assignment->getOpcode() == BO_Assign ? A.Site : nullptr;
  if (!isa<UnaryOperator>(User))
    return nullptr;
  do
    User = parent(User);
  while (IsTransparent(User));
  const auto *Call = dyn_cast<CallExpr>(User);
  return Call && nameOf(Call->getDirectCallee()) == "__ldg" ? Call : nullptr;
}

const Term *TracedBody::valueOf(const Expr *E) const {
  // A variable or a member has a value where it is read.
  while (E->isGLValue()) {
    const Stmt *Reader = parent(E);
    if (!isa_and_nonnull<ImplicitCastExpr, ParenExpr, MemberExpr>(Reader))
      return nullptr;
    E = cast<Expr>(Reader);
  }
  return Trace.Values.lookup(E);
}

bool TracedBody::isUniform(const Expr *E) const {
  const Term *Value = valueOf(E);
  if (!Value)
    return E->isEvaluatable(Function->getASTContext());
  // A term does not tell whether all threads leave a loop at once.
  bool Uniform = true;
  walk(Value, [&](const Term *Part) {
    Uniform &= !Part->has(FromThread) && !Part->is(Op::ExitValue);
    return Uniform;
  });
  return Uniform;
}

/// Whether the threads of a block all come to a statement or all pass it by,
/// jumps aside.
static bool isUnderUniformControl(const Stmt *S, const TracedBody &Code) {
  for (S = Code.parent(S); S; S = Code.parent(S)) {
    const Expr *Test = nullptr;
    if (const auto *If = dyn_cast<IfStmt>(S))
      Test = If->getCond();
    else if (const auto *For = dyn_cast<ForStmt>(S))
      Test = For->getCond();
    else if (const auto *While = dyn_cast<WhileStmt>(S))
      Test = While->getCond();
    else if (isa<CompoundStmt, AttributedStmt>(S))
      continue;
    if (!Test || !Code.isUniform(Test))
      return false;
  }
  return true;
}

bool TracedBody::isReachedByAll(const Stmt *S) const {
  const Stmt *Outermost = S;
  while (const Stmt *Around = loopAround(Outermost))
    Outermost = Around;
  bool Reached = isUnderUniformControl(S, *this);
  forEachStatement(body(), [&](const Stmt *Exit) {
    Reached &= !isa<GotoStmt>(Exit);
    if (!isa<ReturnStmt, BreakStmt, ContinueStmt>(Exit) ||
        isUnderUniformControl(Exit, *this))
      return;
    const Stmt *Target = targetOf(Exit, parentsIn(function()));
    if (!Target)
      Reached &=
          !precedes(Exit, S) && (Outermost == S || !holds(Outermost, Exit));
    else if (Target != S && holds(Target, S))
      Reached &= isa<ContinueStmt>(Exit) && !precedes(Exit, S);
  });
  return Reached;
}

bool TracedBody::isRepeatable(const Expr *E) const {
  bool Repeatable =
      !E->HasSideEffects(Function->getASTContext(), false) &&
      llvm::none_of(Trace.Accesses, [&](const Access &A) {
        return A.space() != Space::Constant && holds(E, siteOf(A));
      });
  // A second copy of a product may be fused, and so rounded, differently.
  forEach<BinaryOperator>(E, [&](const BinaryOperator *Binary) {
    Repeatable &=
        !Binary->isMultiplicativeOp() || !Binary->getType()->isFloatingType();
  });
  forEach<CallExpr>(E, [&](const CallExpr *Call) {
    if (Call->getDirectCallee() && builtinReadBy(Call->getDirectCallee()))
      return;
    const Term *Value = valueOf(Call);
    Repeatable &= Value && !(allInputs(Value) & FromUnknown);
  });
  return Repeatable;
}

bool TracedBody::mayLeadToLocals(const DeclRefExpr *Reference) const {
  const QualType Type = Reference->getDecl()->getType();
  if (Type->isPointerType()) {
    const Term *Value = valueOf(Reference);
    return Value && Value->space() == Space::Local;
  }
  return Type->isReferenceType() ||
         (!isa<ParmVarDecl>(Reference->getDecl()) && isIndirect(Type));
}

SmallVector<const Stmt *> statementsIn(const Stmt *S) {
  if (const auto *Block = dyn_cast<CompoundStmt>(S))
    return {Block->body_begin(), Block->body_end()};
  return {S};
}

std::vector<const DeclRefExpr *> referencesIn(const Stmt *S) {
  std::vector<const DeclRefExpr *> References;
  forEach<DeclRefExpr>(S, [&](const DeclRefExpr *Reference) {
    if (isa<VarDecl>(Reference->getDecl()) && !builtinNamedBy(Reference))
      References.push_back(Reference);
  });
  return References;
}

std::string refusalToMoveWork(const Target &Wanted) {
  const KernelTraits Traits = traitsOf(Wanted.Unit, Wanted.Subject);
  if (!Traits.WhyRefused.empty())
    return "the kernel " + Traits.WhyRefused;
  if (!Traits.Discarded.empty())
    return "the kernel " + Traits.Discarded;
  if (Traits.HasBarriers || Traits.UsesSharedMemory)
    return "the kernel's threads already work together through barriers or "
           "shared memory";
  std::string WhyRefused;
  forEachStatement(Wanted.Subject.Written->getBody(), [&](const Stmt *S) {
    if (isa<LabelStmt>(S))
      WhyRefused = "the kernel has a label";
    else if (isa<LambdaExpr>(S))
      WhyRefused = "the kernel has a lambda";
    else if (const auto *Declarations = dyn_cast<DeclStmt>(S))
      if (isa<DecompositionDecl>(*Declarations->decl_begin()))
        WhyRefused = "the kernel has a structured binding";
  });
  for (const Kernel *Instance : instantiationsOf(Wanted.Unit, Wanted.Subject))
    for (const Access &A :
         rigorousTrace(Wanted.Unit, *Instance, Rigour::AnyBuild).Accesses)
      if (A.Size == 0 || A.space() == Space::Unknown)
        return "what '" + textOf(A.Site, Wanted.Unit.context()) +
               "' does to memory is not known";
  return WhyRefused;
}

std::string refusalToTrade(const Target &Wanted) {
  KernelTraits Traits = traitsOf(Wanted.Unit, Wanted.Subject);
  const auto &Readers = Traits.IndexReaders[Op::ThreadIdx];
  const std::string WhyRefused = refusalToMoveWork(Wanted);
  return !WhyRefused.empty() || Readers.empty()
             ? WhyRefused
             : "'" + Readers.front()->getNameAsString() +
                   "' reads 'threadIdx' itself";
}

bool mayReorder(const Access &A, const Access &B, Fix &Draft) {
  if (const Conflict Found = conflictBetween(A, B);
      Found != Conflict::IfAliased)
    return Found == Conflict::None;
  const Term *First = A.Address->Base;
  const Term *Second = B.Address->Base;
  if (Second->Id < First->Id)
    std::swap(First, Second);
  Draft.Assumes.add(Assumption::NoOverlap,
                    "assumes that '" + First->About->Name + "' and '" +
                        Second->About->Name + "' do not overlap");
  return true;
}

} // namespace cudalint
