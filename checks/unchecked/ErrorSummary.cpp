#include "checks/unchecked/ErrorSummary.h"
#include "checks/analysis/cuda/Statuses.h"
#include "checks/analysis/summary/Linkage.h"
#include "checks/unchecked/StatusUse.h"

using namespace clang;

namespace cudalint {

/// Those that a function calls last count first.
static constexpr size_t MaxPassedOn = 16;

static Imports testingNothing(ArrayRef<const FunctionDecl *> Externals) {
  Imports Facts;
  for (const FunctionDecl *Function : Externals)
    Facts.Effects.push_back({symbolOf(Function).Usr});
  std::ranges::sort(Facts.Effects, {}, &Imports::Effect::Usr);
  return Facts;
}

ErrorSummariser::ErrorSummariser(Flows &Unit,
                                 ArrayRef<const FunctionDecl *> Externals)
    : Unit(Unit), NoChecks(testingNothing(Externals)), Presumed(Unit, Nothing),
      Worst(Unit, NoChecks), Stale(Unit, Nothing) {
  for (const Flow *In : Unit.onHost())
    for (const FlowStep &S : llvm::reverse(In->steps()))
      if (S.Statement)
        judge(S, *In);
  const Index &Functions = Unit.index();
  const auto Roots = llvm::to_vector(Functions.leadingTo(
      [&](const FunctionDecl *F) { return Lax.contains(F); }));
  for (const FunctionDecl *Reached : Functions.reachableFrom(Roots))
    Following.insert(Reached->getCanonicalDecl());
}

void ErrorSummariser::judge(const FlowStep &S, const Flow &In) {
  const CallExpr *Call = asStatusCall(S.Statement);
  const bool LosesStatus = Call && roleOf(S.Callee) != CallRole::Teardown &&
                           !useOf(Call, In, Unit).isSeen();
  const bool IsLaunch = isa<CUDAKernelCallExpr>(S.Statement);
  if (IsLaunch ? Worst.after({S.Statement, &In}).Fate != ErrorFate::Tested
               : LosesStatus && !Worst.coversCall(Call, In))
    Lax.insert(In.function());
  if (IsLaunch || !isExternal(S.Callee))
    return;
  if (LosesStatus)
    StatusLost.insert(S.Callee->getCanonicalDecl());
  ErrorFate &Fate = Fates[S.Callee->getCanonicalDecl()];
  for (const CallSite Site : Worst.callsBehind({S.Statement, &In}))
    Fate = std::max(Fate, Worst.after(Site).Fate);
}

const ErrorSummariser::Left &
ErrorSummariser::leftBy(const FunctionDecl *Definition) {
  const auto [Known, IsNew] = Leavings.try_emplace(Definition);
  const Flow *In = IsNew ? Unit.of(Definition) : nullptr;
  if (!In)
    return Known->second;
  Left All;
  for (const FlowStep &S : llvm::reverse(In->steps())) {
    Left Here{dyn_cast_or_null<CUDAKernelCallExpr>(S.Statement)};
    if (!Here.Launch && S.Statement && isExternal(S.Callee))
      Here.Externals.insert(S.Callee);
    else if (!Here.Launch && S.Statement && S.Callee &&
             Unit.index().functions().contains(S.Callee->getDefinition()))
      Here = leftBy(S.Callee->getDefinition());
    if (!Here.Launch && Here.Externals.empty())
      continue;
    const auto &[Ahead, Use] = Presumed.lookAhead({S.Statement, In});
    if (Ahead.Goal || !Ahead.Exit)
      continue;
    if (Here.Launch && !All.Launch) {
      All.Launch = Here.Launch;
      All.IsWaitedFor = Here.IsWaitedFor || Use.Wait;
    }
    for (const FunctionDecl *Callee : Here.Externals)
      if (!Use.Wait && All.Externals.size() < MaxPassedOn)
        All.Externals.insert(Callee);
  }
  return Known->second = std::move(All);
}

void ErrorSummariser::describe(const FunctionDecl *Definition, Export &Into) {
  const ASTContext &Context = Definition->getASTContext();
  Into.Errors.Tests = Presumed.tests(Definition);
  Into.Errors.LeavesStaleError = Stale.isLeftBy(Definition);
  if (statusKindOf(Definition->getReturnType())) {
    Into.Errors.MayFail = mayReturnFailure(Definition, Unit);
    Into.Errors.IsTeardown = isTeardown(Definition, Unit.index());
  }
  const auto &[Launch, IsWaitedFor, Externals] = leftBy(Definition);
  if (Launch) {
    Into.Errors.Launched = calleeName(Launch, Context);
    Into.Errors.LaunchedAt = siteOf(Launch->getBeginLoc(), Context);
  }
  for (const FunctionDecl *Callee : Externals)
    Into.PassesOn.push_back(symbolOf(Callee).Usr);
  Into.AnswersForItself = IsWaitedFor || returnsRuntimeStatus(Definition);
  Into.IsLeftToCallers = isExported(Definition) && !Into.AnswersForItself;
}

void ErrorSummariser::describe(const FunctionDecl *Declaration,
                               External &Into) {
  Into.Tests = Presumed.tests(Declaration);
  Into.Fate = Fates.lookup(Declaration->getCanonicalDecl());
  Into.MayFollowError = Following.contains(Declaration->getCanonicalDecl());
  Into.LosesStatus = StatusLost.contains(Declaration->getCanonicalDecl());
}

} // namespace cudalint
