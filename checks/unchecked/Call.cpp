// cuda-unchecked-call

#include "checks/analysis/Program.h"
#include "checks/analysis/ast/Source.h"
#include "checks/unchecked/LastError.h"
#include "checks/unchecked/Reporter.h"
#include "checks/unchecked/StatusUse.h"
#include "checks/unchecked/Unchecked.h"
#include "llvm/Support/GlobPattern.h"

using namespace clang;

namespace cudalint {
namespace {

class CallCheck {
public:
  CallCheck(Program &P, OptionLookup Option)
      : Context(P.context()), Out(Context, Option), Unit(P.flows()),
        Rewrite(P, Out.checkerNames()), Errors(Unit, P.imports()),
        ReportTeardown(Out.flag("ReportTeardown")),
        Patterns(Out.list("IgnoredFunctions")) {
    for (const std::string &Pattern : Patterns)
      if (auto Glob =
              llvm::expectedToOptional(llvm::GlobPattern::create(Pattern)))
        Ignored.push_back(std::move(*Glob));
  }

  std::vector<Finding> run() {
    for (const Flow *In : Unit.onHost())
      for (const FlowStep &S : In->steps())
        if (const CallExpr *Call = asStatusCall(S.Statement))
          check(Call, *In);
    return Out.take();
  }

private:
  void check(const CallExpr *Call, const Flow &In);
  void reportLost(const CallExpr *Call, const StatusUse &Use, const Flow &In);
  void reportRepeated(const CallExpr *Call, const CallExpr *Second,
                      const Flow &In);
  bool isExcused(const CallExpr *Call, const StatusUse &Use, const Flow &In);
  const CallExpr *repetitionOf(const CallExpr *Call, const Flow &In);

  std::string quoted(const CallExpr *Call) const {
    return "'" + calleeName(Call, Context) + "'";
  }

  const ASTContext &Context;
  StatusReporter Out;
  Flows &Unit;
  AddCheck Rewrite;
  LastError Errors;
  bool ReportTeardown;
  std::vector<std::string> Patterns;
  std::vector<llvm::GlobPattern> Ignored;
};

/// The comparison that an expression is an operand of, or null.
const BinaryOperator *comparisonOf(const Stmt *S, const Flow &In) {
  do
    S = In.parent(S);
  while (isa_and_nonnull<ParenExpr, CastExpr>(S));
  const auto *Operator = dyn_cast_or_null<BinaryOperator>(S);
  return Operator && Operator->isEqualityOp() ? Operator : nullptr;
}

/// Whether two calls are one argument of one use of a macro.
bool isSameArgument(const CallExpr *A, const CallExpr *B,
                    const SourceManager &Sources) {
  const SourceLocation First = A->getEndLoc(), Second = B->getEndLoc();
  return Sources.isMacroArgExpansion(First) &&
         Sources.getSpellingLoc(First) == Sources.getSpellingLoc(Second) &&
         Sources.getExpansionLoc(First) == Sources.getExpansionLoc(Second);
}

bool CallCheck::isExcused(const CallExpr *Call, const StatusUse &Use,
                          const Flow &In) {
  const FunctionDecl *Callee = Call->getDirectCallee();
  const CallRole Role = roleOf(Callee);
  // A bare `cudaGetLastError()` is the way to clear an error.
  if (Role == CallRole::Query ||
      (Role == CallRole::Fetch && Use.Outcome == UseKind::Dropped))
    return true;
  const ErrorEffect *Foreign = Errors.effectOf(Callee);
  if (!ReportTeardown &&
      (isa<CXXDestructorDecl>(In.function()) ||
       (Foreign ? Foreign->IsTeardown : isTeardown(Callee, Unit.index()))))
    return true;
  if (!(Foreign ? Foreign->MayFail : mayReturnFailure(Call, Unit)) ||
      isOutputTested(Call, In, /*AnyType=*/Role == CallRole::Probe))
    return true;
  // To clear the error straight after a probe is to expect it.
  if (Role == CallRole::Probe && In.search(Call, [](const FlowStep &S) {
                                     if (roleOf(S.Callee) == CallRole::Fetch)
                                       return Meaning::Goal;
                                     return S.Callee ? Meaning::Stop
                                                     : Meaning::Nothing;
                                   }).Goal)
    return true;
  // A communicator that does not block gives its status when it is polled.
  if (Role == CallRole::Probe &&
      In.search(Call, [](const FlowStep &S) {
          return nameOf(S.Callee) == "ncclCommGetAsyncError" ? Meaning::Goal
                                                             : Meaning::Nothing;
        }).Goal)
    return true;
  return statusKindOf(Call->getType()) == &runtimeStatus() &&
         !(Callee && Errors.mayClear(Callee)) && Errors.coversCall(Call, In);
}

/// The call that is made to learn the status which `Call` has just returned.
const CallExpr *CallCheck::repetitionOf(const CallExpr *Call, const Flow &In) {
  const SourceManager &Sources = Context.getSourceManager();
  const CallRole Role = roleOf(Call->getDirectCallee());
  const bool IsFetch = Role == CallRole::Fetch;
  const BinaryOperator *Test = comparisonOf(Call, In);
  const bool IsArgument = Sources.isMacroArgExpansion(Call->getEndLoc());
  if (!IsFetch && !(Test && IsArgument))
    return nullptr;
  const CallExpr *Second = nullptr;
  In.search(Call, [&](const FlowStep &S) {
    const CallExpr *Next = asStatusCall(S.Statement);
    if (isa_and_nonnull<RecoveryExpr>(S.Statement))
      return Meaning::Stop;
    // Anything that may use the GPU makes the second call a retry or a new
    // test.
    if (!Next)
      return S.Callee && (!isLibrary(S.Callee) ||
                          !llvm::is_contained<StringRef>({"", "std"},
                                                         namespaceOf(S.Callee)))
                 ? Meaning::Stop
                 : Meaning::Nothing;
    if (Next == Call || S.Callee != Call->getDirectCallee())
      return Meaning::Stop;
    const bool IsSameText = isSameArgument(Call, Next, Sources);
    bool IsInHandler = false;
    for (const Stmt *Part = Next; IsFetch && Test && Part;
         Part = In.parent(Part))
      if (const auto *If = dyn_cast_or_null<IfStmt>(In.parent(Part)))
        IsInHandler |= If->getCond()->IgnoreParenImpCasts() == Test &&
                       Part == (Test->getOpcode() == BO_NE ? If->getThen()
                                                           : If->getElse());
    if (!(IsSameText || IsInHandler) || !useOf(Next, In, Unit).isSeen() ||
        (!IsFetch && comparisonOf(Next, In)))
      return Meaning::Stop;
    Second = Next;
    return Meaning::Goal;
  });
  // Lost code in the same macro may come between the two.
  const bool HasLostPart =
      Second && llvm::any_of(In.steps(), [&](const FlowStep &S) {
        return isa_and_nonnull<RecoveryExpr>(S.Statement) &&
               S.Statement->getBeginLoc() ==
                   Sources.getExpansionLoc(Call->getEndLoc());
      });
  return HasLostPart ? nullptr : Second;
}

void CallCheck::reportRepeated(const CallExpr *Call, const CallExpr *Second,
                               const Flow &In) {
  const SourceManager &Sources = Context.getSourceManager();
  const BinaryOperator *Test = comparisonOf(Call, In);
  const bool IsOneArgument = isSameArgument(Call, Second, Sources);
  // Of three evaluations, the one that is tested has the finding.
  if (!Test && llvm::any_of(In.steps(), [&](const FlowStep &S) {
        const CallExpr *Other = asStatusCall(S.Statement);
        return Other && isSameArgument(Call, Other, Sources) &&
               comparisonOf(Other, In);
      }))
    return;
  const StringRef Macro =
      Test && IsOneArgument ? Out.macroAround(Test->getOperatorLoc()) : "";
  Finding *F =
      !Macro.empty()
          ? Out.addAtMacro(Call, Sources.getSpellingLoc(Test->getOperatorLoc()),
                           "'" + Macro.str() +
                               "' evaluates its argument twice, so a call that "
                               "fails is made again and its status is lost")
          : Out.addInMacro(
                Call, Test,
                quoted(Call) + " is evaluated twice, " +
                    (roleOf(Call->getDirectCallee()) == CallRole::Fetch
                         ? "and the first call clears the error that the "
                           "second should report"
                         : "so a call that fails is made again and its status "
                           "is lost"));
  if (!F)
    return;
  if (!IsOneArgument && placeOf(Second->getBeginLoc(), Context) != F->Where)
    Out.note(*F, Second->getBeginLoc(), "this call returns 'cudaSuccess'");
  StatusReporter::refuse(
      *F, "the status needs a variable where it is first tested");
}

void CallCheck::reportLost(const CallExpr *Call, const StatusUse &Use,
                           const Flow &In) {
  const std::string Subject = "the status of " + quoted(Call);
  if (Use.Outcome == UseKind::Dropped) {
    Finding *F = Out.addInMacro(Call, Use.Carrier, Subject + " is dropped");
    const auto *Pair = dyn_cast<BinaryOperator>(
        cast<Expr>(Use.Carrier)->IgnoreParenImpCasts());
    if (F && Pair && Pair->isCommaOp())
      StatusReporter::refuse(*F, "the call is only part of a statement");
    else if (F)
      F->offer(std::bind_front(&AddCheck::around, Rewrite, Call,
                               cast<Expr>(Use.Carrier), std::cref(In)));
    return;
  }
  if (Use.Outcome == UseKind::Ignored) {
    const std::string Name = "'" + Use.Checker + "'";
    if (Finding *F = Out.add(Call, Subject + " goes to " + Name +
                                       ", which ignores it in this build")) {
      Out.note(*F, Use.CheckerAt, Name + " is defined here");
      StatusReporter::refuse(*F, Name + " is what needs to change");
    }
    return;
  }

  const std::string Variable = Use.Variable->getNameAsString();
  StringRef How = "is never read";
  if (Use.Outcome != UseKind::NeverRead)
    How = Use.Outcome == UseKind::Skipped ? "is not read on every path"
                                          : "is overwritten before it is read";
  const std::string Message = Subject + " in '" + Variable + "' " + How.str();
  // Where the variable is the caller's, so is the duty to read it.
  const SourceManager &Sources = Context.getSourceManager();
  Finding *F = Sources.isMacroBodyExpansion(Use.Variable->getLocation()) &&
                       Use.Outcome == UseKind::NeverRead
                   ? Out.addInMacro(Call, Call, Message)
                   : Out.add(Call, Message);
  if (!F)
    return;
  if (Use.Outcome == UseKind::Overwritten)
    Out.note(*F, Use.LostAt->getBeginLoc(),
             Use.LostAt == Call ? "overwritten by the loop's next round"
                                : "overwritten here");
  else if (Use.Outcome == UseKind::Skipped)
    Out.note(*F,
             isa<ReturnStmt>(Use.LostAt) ? Use.LostAt->getBeginLoc()
                                         : Use.LostAt->getEndLoc(),
             "the function can end here without reading it");
  F->offer(std::bind_front(&AddCheck::afterStore, Rewrite, Call, Use.Carrier,
                           Use.Variable, std::cref(In)));
}

void CallCheck::check(const CallExpr *Call, const Flow &In) {
  const std::string Name = calleeName(Call, Context);
  if (llvm::any_of(Ignored, [&](const llvm::GlobPattern &Glob) {
        return Glob.match(Name);
      }))
    return;
  const CallRole Role = roleOf(Call->getDirectCallee());
  const bool HasEffect = Role != CallRole::Peek && Role != CallRole::Query;
  if (isInsideAssert(Call, Context)) {
    const auto *Method =
        dyn_cast_or_null<CXXMethodDecl>(Call->getDirectCallee());
    if (HasEffect && !(Method && Method->isConst()) &&
        (Method == nullptr || mayReturnFailure(Method, Unit)))
      if (Finding *F = Out.add(
              Call,
              quoted(Call) +
                  " is called inside 'assert', so NDEBUG removes the call"))
        F->offer(std::bind_front(&AddCheck::insteadOfAssert, Rewrite, Call,
                                 std::cref(In)));
    return;
  }
  if (const CallExpr *Second = HasEffect ? repetitionOf(Call, In) : nullptr) {
    reportRepeated(Call, Second, In);
    return;
  }
  const StatusUse Use = useOf(Call, In, Unit);
  if (!Use.isSeen() && Use.Outcome != UseKind::Discarded &&
      !isExcused(Call, Use, In))
    reportLost(Call, Use, In);
}

} // namespace

std::vector<Finding> findUncheckedCalls(Program &P, OptionLookup Option) {
  return CallCheck(P, Option).run();
}

} // namespace cudalint
