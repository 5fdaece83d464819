#include "checks/analysis/trace/Interpreter.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace cudalint {

void Interpreter::run(const Stmt *S) {
  if (!S || (isDead() && !isa<LabelStmt>(S)) || !spendStep())
    return;
  switch (S->getStmtClass()) {
  case Stmt::CompoundStmtClass:
    for (const Stmt *Child : S->children())
      run(Child);
    return;
  case Stmt::DeclStmtClass:
    for (const Decl *Declared : cast<DeclStmt>(S)->decls())
      if (const auto *Variable = dyn_cast<VarDecl>(Declared))
        declare(Variable);
    return;
  case Stmt::IfStmtClass: {
    const auto *If = cast<IfStmt>(S);
    run(If->getInit());
    run(If->getConditionVariableDeclStmt());
    const auto Arm = [&](const Stmt *Body) -> const Term * {
      run(Body);
      return nullptr;
    };
    branch(
        If->isConsteval() ? T.constant(If->isNegatedConsteval())
                          : condition(If->getCond()),
        [&] { return Arm(If->getThen()); }, [&] { return Arm(If->getElse()); });
    return;
  }
  case Stmt::ForStmtClass: {
    const auto *For = cast<ForStmt>(S);
    run(For->getInit());
    runLoop({.Statement = S,
             .ConditionVariable = For->getConditionVariableDeclStmt(),
             .Condition = For->getCond(),
             .Body = For->getBody(),
             .Increment = For->getInc()});
    return;
  }
  case Stmt::CXXForRangeStmtClass: {
    const auto *For = cast<CXXForRangeStmt>(S);
    run(For->getInit());
    run(For->getRangeStmt());
    run(For->getBeginStmt());
    run(For->getEndStmt());
    runLoop({.Statement = S,
             .Condition = For->getCond(),
             .Prologue = For->getLoopVarStmt(),
             .Body = For->getBody(),
             .Increment = For->getInc()});
    return;
  }
  case Stmt::WhileStmtClass: {
    const auto *While = cast<WhileStmt>(S);
    runLoop({.Statement = S,
             .ConditionVariable = While->getConditionVariableDeclStmt(),
             .Condition = While->getCond(),
             .Body = While->getBody()});
    return;
  }
  case Stmt::DoStmtClass:
    runLoop({.Statement = S,
             .Condition = cast<DoStmt>(S)->getCond(),
             .Body = cast<DoStmt>(S)->getBody(),
             .TestsLast = true});
    return;
  case Stmt::SwitchStmtClass:
    runSwitch(cast<SwitchStmt>(S));
    return;
  case Stmt::BreakStmtClass:
    if (Top->Breaks)
      leave(*Top->Breaks);
    return;
  case Stmt::ContinueStmtClass:
    if (Top->Continues)
      leave(*Top->Continues);
    return;
  case Stmt::ReturnStmtClass:
    runReturn(cast<ReturnStmt>(S));
    return;
  case Stmt::GotoStmtClass:
    runGoto(cast<GotoStmt>(S));
    return;
  case Stmt::LabelStmtClass:
    runLabel(cast<LabelStmt>(S));
    return;
  case Stmt::AttributedStmtClass:
    run(cast<AttributedStmt>(S)->getSubStmt());
    return;
  case Stmt::CXXTryStmtClass:
    run(cast<CXXTryStmt>(S)->getTryBlock());
    return;
  case Stmt::CaseStmtClass:
  case Stmt::DefaultStmtClass:
    run(cast<SwitchCase>(S)->getSubStmt());
    return;
  case Stmt::GCCAsmStmtClass:
    runAssembly(cast<AsmStmt>(S));
    return;
  default:
    if (const auto *E = dyn_cast<Expr>(S))
      evaluate(E);
  }
}

void Interpreter::declare(const VarDecl *Variable) {
  if (!Variable->hasLocalStorage() || Variable->hasAttr<CUDASharedAttr>())
    return;
  const QualType Type = Variable->getType();
  const Expr *Init = Variable->getInit();
  if (Type->isReferenceType() && Init) {
    const Term *Referent = evaluate(Init);
    Top->Variables[Variable] = Referent;
  } else {
    const Term *Address = temporary(Type, Variable);
    Top->Variables[Variable] = Address;
    if (Init) {
      initialize(Address, Type, Init);
      onDeclared(Variable);
    }
  }
  if (const auto *Decomposed = dyn_cast<DecompositionDecl>(Variable))
    for (const BindingDecl *Binding : Decomposed->bindings())
      if (const VarDecl *Holder = Binding->getHoldingVar())
        declare(Holder);
}

void Interpreter::runSwitch(const SwitchStmt *Switch) {
  run(Switch->getInit());
  run(Switch->getConditionVariableDeclStmt());
  const Term *Value = evaluate(Switch->getCond());
  const auto Matches = [&](const CaseStmt *Case) {
    return T.binary(Op::Equal, Value, evaluate(Case->getLHS()));
  };
  const Term *NoCase = T.constant(1);
  bool HasDefault = false;
  for (const SwitchCase *Label = Switch->getSwitchCaseList(); Label;
       Label = Label->getNextSwitchCase()) {
    if (const auto *Case = dyn_cast<CaseStmt>(Label))
      NoCase = T.both(NoCase, T.negate(Matches(Case)));
    else
      HasDefault = true;
  }

  JoinPoint End = openJoin();
  End.FirstInner = UINT_MAX;
  JoinPoint Entry = End;
  // Joins the path that falls through with the one that jumps here.
  const auto JumpIf = [&](const Term *Condition) {
    if (Condition->isConstant(0))
      return;
    Entry.Outcomes.push_back({.Guard = T.both(Entry.Guard, Condition)});
    join(Entry);
  };
  const llvm::SaveAndRestore Breaks(Top->Breaks, &End);
  const Stmt *Body = Switch->getBody();
  SmallVector<const Stmt *> Children = {Body};
  if (const auto *Block = dyn_cast<CompoundStmt>(Body))
    Children.assign(Block->body_begin(), Block->body_end());
  Guard = T.constant(0);
  for (const Stmt *Child : Children) {
    while (const auto *Label = dyn_cast<SwitchCase>(Child)) {
      const auto *Case = dyn_cast<CaseStmt>(Label);
      JumpIf(Case ? Matches(Case) : NoCase);
      Child = Label->getSubStmt();
    }
    run(Child);
  }
  if (!HasDefault)
    JumpIf(NoCase);
  join(End);
}

void Interpreter::runReturn(const ReturnStmt *Return) {
  const Term *Value = nullptr;
  if (const Expr *Returned = Return->getRetValue()) {
    if (const Term *Result = Top->Invocation.Result)
      initialize(Result, Returned->getType(), Returned);
    else
      Value = evaluate(Returned);
  }
  // Nothing reads what a kernel's variables hold once it has returned.
  if (Running == Side::Device && !Top->Caller)
    Guard = T.constant(0);
  leave(Top->Returns, Value);
}

/// Forward jumps are followed. The interpreter does not go back: the path ends
/// there, which gives the first round of a loop built from `goto`.
void Interpreter::runGoto(const GotoStmt *Goto) {
  JoinPoint Target = Top->Returns;
  Target.FirstInner = UINT_MAX;
  Target.Outcomes.clear();
  leave(Top->Labels.try_emplace(Goto->getLabel(), Target).first->second);
}

void Interpreter::runLabel(const LabelStmt *Label) {
  if (const auto Found = Top->Labels.find(Label->getDecl());
      Found != Top->Labels.end()) {
    // A join here undoes the journal, which an enclosing statement still needs.
    const Stmt *Body = Top->Path->Function->getBody();
    if (llvm::is_contained(Body->children(), Label))
      join(Found->second);
    else if (isDead() && !Found->second.Outcomes.empty())
      Guard = Found->second.Outcomes.front().Guard;
  }
  run(Label->getSubStmt());
}

} // namespace cudalint
