#include "checks/analysis/trace/CountedLoop.h"
#include "checks/analysis/ast/Source.h"

using namespace clang;

namespace cudalint {

bool CountedLoop::countsInOnes() const {
  if (!Counter)
    return false;
  const ASTContext &Context = Counter->getASTContext();
  const auto Added =
      Step ? Step->getIntegerConstantExpr(Context) : std::nullopt;
  return Context.getTypeSize(Counter->getType()) >= 32 &&
         (!Step || (Added && Added->isOne()));
}

/// `++i`, `i++`, `i += step`, `i = i + step` or `i = step + i`.
static bool readIncrement(CountedLoop &L) {
  const Expr *Bare = L.Increment->IgnoreParens();
  for (const BinaryOperator *Comma = nullptr;
       (Comma = dyn_cast<BinaryOperator>(Bare)) && Comma->isCommaOp();
       Bare = Comma->getLHS())
    L.Others.push_back(Comma->getRHS());
  const auto *Assignment = dyn_cast<BinaryOperator>(Bare);
  if (const auto *Unary = dyn_cast<UnaryOperator>(Bare);
      Unary && Unary->isIncrementOp()) {
    L.Counter = variableNamedBy(Unary->getSubExpr());
  } else if (Assignment && Assignment->getOpcode() == BO_AddAssign) {
    L.Counter = variableNamedBy(Assignment->getLHS());
    L.Step = Assignment->getRHS();
  } else if (Assignment && Assignment->getOpcode() == BO_Assign) {
    const auto *Sum =
        dyn_cast<BinaryOperator>(Assignment->getRHS()->IgnoreParenImpCasts());
    if (!Sum || Sum->getOpcode() != BO_Add)
      return false;
    L.Counter = variableNamedBy(Assignment->getLHS());
    const bool ComesFirst = variableNamedBy(Sum->getLHS()) == L.Counter;
    if (!ComesFirst && variableNamedBy(Sum->getRHS()) != L.Counter)
      return false;
    L.Step = ComesFirst ? Sum->getRHS() : Sum->getLHS();
  }
  return L.Counter && L.Counter->getType()->isIntegerType();
}

static const Expr *startIn(const Stmt *Init, const VarDecl *Counter) {
  if (const auto *Declaration = dyn_cast_or_null<DeclStmt>(Init))
    return *std::prev(Declaration->decl_end()) == Counter &&
                   Counter->getInitStyle() == VarDecl::CInit
               ? Counter->getInit()
               : nullptr;
  const auto *Assignment = dyn_cast_or_null<BinaryOperator>(Init);
  return Assignment && Assignment->getOpcode() == BO_Assign &&
                 variableNamedBy(Assignment->getLHS()) == Counter
             ? Assignment->getRHS()
             : nullptr;
}

static void readBound(CountedLoop &L) {
  const auto *Test = dyn_cast<BinaryOperator>(L.Condition->IgnoreParens());
  if (!Test || !Test->isRelationalOp())
    return;
  const Expr *Lower = Test->getLHS(), *Upper = Test->getRHS();
  if (Test->getOpcode() == BO_GT || Test->getOpcode() == BO_GE)
    std::swap(Lower, Upper);
  if (variableNamedBy(Lower) != L.Counter || !Upper->getType()->isIntegerType())
    return;
  L.Bound = Upper;
  L.Inclusive = Test->getOpcode() == BO_LE || Test->getOpcode() == BO_GE;
}

CountedLoop countedLoopOf(const Loop &Traced, bool WithOthers) {
  CountedLoop L{&Traced};
  const ForStmt *For = L.header();
  const auto *While = dyn_cast<WhileStmt>(Traced.Statement);
  if (For && !For->getConditionVariable()) {
    L.Body = For->getBody();
    L.Condition = For->getCond();
    L.Increment = For->getInc();
  } else if (While && !While->getConditionVariable()) {
    L.Body = While->getBody();
    L.Condition = While->getCond();
    const auto *Block = dyn_cast<CompoundStmt>(L.Body);
    L.Increment = dyn_cast_or_null<Expr>(Block ? Block->body_back() : L.Body);
  }
  if (!L.Condition || !L.Increment || !readIncrement(L) ||
      (!WithOthers && !L.Others.empty()))
    return {&Traced};
  L.Start = For ? startIn(For->getInit(), L.Counter) : nullptr;
  readBound(L);
  return L;
}

} // namespace cudalint
