#include "checks/analysis/Tolerated.h"
#include "checks/analysis/StatusUse.h"
#include "checks/analysis/Statuses.h"

using namespace clang;

namespace cudalint {

/// Whether the function's own code branches on the status, not a checker's.
static bool branchesOn(const CallExpr *Call, const Flow &In) {
  const Stmt *Condition = In.nextCondition(Call);
  const SourceManager &Sources =
      In.function()->getASTContext().getSourceManager();
  if (!Condition || Sources.isMacroArgExpansion(Call->getEndLoc()))
    return false;
  bool Tests = holds(Condition, Call);
  forEach<DeclRefExpr>(Condition, [&](const DeclRefExpr *Reference) {
    Tests |= isa<VarDecl>(Reference->getDecl()) &&
             Reference->getLocation().isFileID() &&
             statusKindOf(Reference->getType());
  });
  return Tests;
}

llvm::DenseMap<const Stmt *, const CallExpr *> toleratedFailures(const Flow &In,
                                                                 Flows &Unit) {
  llvm::DenseMap<const Stmt *, const CallExpr *> Found;
  for (const FlowStep &From : In.steps()) {
    const CallExpr *Call = asStatusCall(From.Statement);
    if (!Call || statusKindOf(Call->getType()) != &runtimeStatus() ||
        llvm::is_contained({CallRole::Fetch, CallRole::Peek, CallRole::Query},
                           roleOf(From.Callee)))
      continue;
    constexpr unsigned BothArms = 0b11;
    llvm::DenseMap<const Stmt *, unsigned> ReachedBy;
    const auto Visit = [&](const FlowStep &S, unsigned Arms) {
      if (isa_and_nonnull<CUDAKernelCallExpr>(S.Statement))
        ReachedBy[S.Statement] |= Arms;
      return S.Callee && roleOf(S.Callee) == CallRole::Fetch ? Meaning::Stop
                                                             : Meaning::Nothing;
    };
    if (branchesOn(Call, In))
      In.searchArms(Call, [&](const FlowStep &S, unsigned Arm) {
        return Visit(S, Arm == 0 ? 0b01 : 0b10);
      });
    else if (useOf(Call, In, Unit).Outcome == Fate::Discarded ||
             isOutputTested(Call, In, roleOf(From.Callee) == CallRole::Probe))
      In.search(Call, [&](const FlowStep &S) { return Visit(S, BothArms); });
    for (const auto &[Launch, Arms] : ReachedBy)
      if (Arms == BothArms)
        Found.try_emplace(Launch, Call);
  }
  return Found;
}

} // namespace cudalint
