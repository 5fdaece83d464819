// cuda-bounds-index: accesses that a run shows to be outside their buffers, and
// guards that let one thread too many through.

#include "checks/analysis/ast/Source.h"
#include "checks/analysis/trace/Interpreter.h"
#include "checks/analysis/warp/Prediction.h"
#include "checks/analysis/witness/Evaluator.h"
#include "checks/bounds/Bounds.h"
#include "checks/bounds/Overruns.h"
#include "checks/rewrite/edit/Editor.h"
#include "checks/rewrite/legality/KernelTraits.h"
#include "checks/rewrite/legality/TracedBody.h"
#include "checks/rewrite/steps/Guards.h"
#include "checks/rewrite/steps/Positions.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;
using llvm::formatv;

namespace cudalint {

namespace {
/// `i <= n` or `i > n`, for a thread's index in the grid and a parameter.
struct LooseGuard {
  const BinaryOperator *Test = nullptr;
  const Term *Limit = nullptr;
  unsigned Axis = 0;
};
} // namespace

static std::vector<LooseGuard> looseGuardsIn(const TracedBody &Code, Terms &T) {
  std::vector<LooseGuard> Found;
  forEach<BinaryOperator>(Code.body(), [&](const BinaryOperator *Test) {
    if (!Test->isRelationalOp())
      return;
    const bool IndexFirst =
        Test->getOpcode() == BO_LE || Test->getOpcode() == BO_GT;
    const Term *Own =
        Code.valueOf(IndexFirst ? Test->getLHS() : Test->getRHS());
    const Term *Limit =
        Code.valueOf(IndexFirst ? Test->getRHS() : Test->getLHS());
    for (unsigned Axis = 0; Axis < 3 && Own && Limit && Limit->is(Op::Symbol);
         ++Axis)
      if (Expander()(Own) == indexInGrid(T, Axis))
        Found.push_back({Test, Limit, Axis});
  });
  return Found;
}

static bool isOnlyLimitOf(const LooseGuard &Guard, const Access &A, Terms &T) {
  return limitsOf(indexInGrid(T, Guard.Axis), A.Guard) ==
             std::vector{Polynomial(Guard.Limit) + Polynomial(1)} &&
         Expander()(A.Address).mentions(T.builtin(Op::ThreadIdx, Guard.Axis));
}

/// How the host shows that there are `n` elements and not one more. Empty if it
/// does not.
static std::string evidenceAgainst(const LooseGuard &Guard, const Access &A,
                                   Program &P, Scenario &S) {
  Evaluator Host(S, {}, {Triple{}});
  const Column Limit = Host.evaluate(Guard.Limit);
  if (Limit.at(0).value_or(0) < WarpSize)
    return "";
  if (Limit.RestsOn && S.GridRestsOn && !(Limit.RestsOn & ~*S.GridRestsOn) &&
      S.Grid[Guard.Axis] * S.Block[Guard.Axis] == Limit[0])
    return "the grid is made for that many threads";
  const Term *Given = S.Arguments.lookup(A.Address->Base);
  const Allocation *Made = Given ? P.host().allocationOf(Given) : nullptr;
  if (!Made || Made->Pitch ||
      S.Grid[Guard.Axis] * S.Block[Guard.Axis] <= Limit[0])
    return "";
  // The first thread must use the first element, or the index counts from one.
  const int64_t Bytes = Host.evaluate(Made->Bytes).at(0).value_or(1);
  return !Limit.RestsOn && Bytes % (Limit[0] * A.Size) == 0 &&
                 Bytes % (Limit[0] + 1) != 0 &&
                 Host.evaluate(A.Guard).at(0) == 1 &&
                 Host.evaluate(A.Address).at(0) == Host.evaluate(Given).at(0)
             ? formatv("the buffer holds a multiple of {0} elements", Limit[0])
                   .str()
             : "";
}

static RewriteResult tighten(const BinaryOperator *Test,
                             const ASTContext &Context) {
  static const std::map<BinaryOperatorKind, const char *> Twins = {
      {BO_LE, "<"}, {BO_GT, ">="}, {BO_GE, ">"}, {BO_LT, "<="}};
  Editor Edits(Context);
  const char *Twin = Twins.at(Test->getOpcode());
  Edits.replace(Test->getOperatorLoc(), Twin);
  return Edits.finish(correction(CorrectGuard,
                                 formatv("compare with '{0}'", Twin),
                                 "stops one more thread"));
}

/// `if (i >= n) return;`, where the kernel has the buffer's length by name.
static RewriteResult addGuard(Program &P, const StrayAccess &Found) {
  const KernelTrace &Trace = P.trace(*Found.Subject);
  const TracedBody Code(*Found.Subject, Trace);
  Editor Edits(P.context());
  const Access &A = *Found.Made;
  const auto Index =
      Expander()(A.Address).without(A.Address->Base).dividedBy(A.Size);
  const Bindings Given = bind(Trace, *Found.From);
  std::string Length;
  for (const auto [Parameter, Symbols] :
       llvm::zip(Code.function()->parameters(), Trace.Parameters))
    if (const Term *Value =
            Symbols.size() == 1 ? Given.lookup(Symbols[0]) : nullptr;
        Value && Found.Of && Parameter->getType()->isIntegerType() &&
        Expander()(Value) * Polynomial(A.Size) == Expander()(Found.Of->Bytes))
      Length = Parameter->getName();
  const VarDecl *Position = nullptr;
  for (const Stmt *S : Code.body()->body())
    if (const auto *Declaration = dyn_cast<DeclStmt>(S))
      if (const auto *Variable = dyn_cast<VarDecl>(*Declaration->decl_begin());
          Variable && Declaration->isSingleDecl() && Variable->getInit() &&
          !Position && Code.valueOf(Variable->getInit()) &&
          Expander()(Code.valueOf(Variable->getInit())) == Index &&
          Index == indexInGrid(P.arena().T, 0))
        Position = Variable;
  if (!Position || Length.empty())
    Edits.refuse("the kernel has no names for the index and the length");
  else if (!Trace.Barriers.empty())
    Edits.refuse("the threads work together, so none may return early");
  else if (const SourceLocation End =
               Edits.statement(Code.declarationOf(Position)).End;
           !Edits.refused())
    Edits.insertAt(Edits.endOfLine(End),
                   formatv("{0}{1}if ({2} >= {3}) return;", Edits.newline(End),
                           Edits.indentation(End), Position->getName(),
                           Length));
  return Edits.finish(correction(CorrectGuard, "add a guard",
                                 "stops the threads beyond '" + Length + "'"));
}

static void findLooseGuards(Program &P, const Kernel &K, Faults &All) {
  const KernelTrace &Trace = P.trace(K);
  const TracedBody Code(K, Trace);
  const std::vector<LooseGuard> Guards = looseGuardsIn(Code, P.arena().T);
  for (const KernelPrediction &Under :
       P.predictions(K).take_front(Guards.empty() ? 0 : 2)) {
    auto S = scenarioOf(Trace, Under.Launched, Sizes::Round);
    for (const Access &A : Trace.Accesses) {
      if (A.space() != Space::Global || A.Size == 0 || !S || !S->HasOwnBlock)
        continue;
      for (const LooseGuard &Guard : Guards) {
        const std::string Why = isOnlyLimitOf(Guard, A, P.arena().T)
                                    ? evidenceAgainst(Guard, A, P, *S)
                                    : "";
        Finding *New =
            Why.empty()
                ? nullptr
                : All.add(Guard.Test,
                          formatv("this guard lets the thread with index '{0}' "
                                  "through to '{1}', one past the end",
                                  Guard.Limit->About->Name,
                                  textOf(A.Site, P.context())),
                          &K);
        if (!New)
          continue;
        New->Notes = {All.noteAt(Under.Launched.From->Site, Why)};
        New->offer([&P, Guard] { return tighten(Guard.Test, P.context()); });
      }
    }
  }
}

std::vector<Finding> checkIndices(Program &P, OptionLookup /*Option*/) {
  Faults All(P.context());
  for (const Kernel &K : P.kernels())
    if (!P.predictions(K).empty() && !K.isCallable())
      findLooseGuards(P, K, All);
  std::vector<Finding> Findings = All.take();
  Faults Runs(P.context());
  llvm::DenseSet<const FunctionDecl *> Reported;
  for (const Finding &Known : Findings)
    Reported.insert(Known.Subject->Written);
  // One missing guard lets all of a kernel's accesses through.
  for (const StrayAccess &Found : P.memo<Overruns>().Accesses) {
    if (Found.IsInDynamicShared ||
        !Reported.insert(Found.Subject->Written).second)
      continue;
    Finding *New = Runs.add(Found.Made->Site, Found.Witness, Found.Subject);
    if (!New)
      continue;
    New->Notes.push_back(Runs.noteAt(
        Found.From->Site, "'" + Found.Subject->Name + "' is launched here"));
    if (Found.Of)
      New->Notes.push_back(
          Runs.noteAt(Found.Of->Site, "the buffer is allocated here"));
    New->offer([&P, &Found] { return addGuard(P, Found); });
  }
  llvm::append_range(Findings, Runs.take());
  return Findings;
}

} // namespace cudalint
