// cuda-unchecked-launch

#include "checks/analysis/Program.h"
#include "checks/analysis/summary/Linkage.h"
#include "checks/unchecked/LastError.h"
#include "checks/unchecked/Reporter.h"
#include "checks/unchecked/StatusUse.h"
#include "checks/unchecked/Unchecked.h"

using namespace clang;

namespace cudalint {
namespace {

class LaunchCheck {
public:
  LaunchCheck(Program &P, OptionLookup Option)
      : Context(P.context()), Out(Context, Option), Unit(P.flows()),
        Rewrite(P, Out.checkerNames()), Errors(Unit, P.imports()),
        ReportExported(Out.flag("ReportExported")) {}

  std::vector<Finding> run() {
    std::vector<std::pair<CallSite, const ErrorEffect *>> WrapperCalls;
    for (const Flow *In : Unit.onHost())
      for (const FlowStep &S : In->steps()) {
        const ErrorEffect *Effect = Errors.effectOf(S.Callee);
        if (const auto *Launch =
                dyn_cast_or_null<CUDAKernelCallExpr>(S.Statement))
          check({Launch, In},
                {calleeName(Launch, Context), Launch->getBeginLoc()},
                ReportExported);
        else if (S.Statement && Effect && !Effect->Launched.empty())
          for (const CallSite Site : Errors.callsBehind({S.Statement, In}))
            WrapperCalls.emplace_back(Site, Effect);
      }
    const size_t Tested = llvm::count_if(WrapperCalls, [&](const auto &Each) {
      return Errors.lookAhead(Each.first).Ahead.Goal;
    });
    // Where a file tests nearly all such calls itself, its users test none.
    const bool TestsItsOwn = 4 * Tested >= 3 * WrapperCalls.size();
    for (const auto &[Site, Effect] : WrapperCalls)
      check(
          Site,
          {Effect->Launched, standInLocation(Effect->LaunchedAt, "", Context)},
          ReportExported || TestsItsOwn);
    return Out.take();
  }

private:
  struct Launched {
    std::string Kernel;
    SourceLocation Where;
  };

  void check(CallSite Site, const Launched &What, bool EvenIfExported) {
    const ErrorUse Error = Errors.after(Site);
    if (Error.Fate == ErrorFate::Tested ||
        (Error.Fate == ErrorFate::Exported && !EvenIfExported))
      return;
    for (const CallSite Lapse :
         Error.Lapses.empty() ? ArrayRef(Site) : ArrayRef(Error.Lapses))
      report(Lapse, What);
  }

  void report(CallSite Site, const Launched &What) {
    const auto *Call = dyn_cast<CallExpr>(Site.Call);
    const bool IsDirect = isa<CUDAKernelCallExpr>(Site.Call);
    Finding *F = Out.add(
        Site.Call,
        "nothing tests whether the launch of '" + What.Kernel + "' " +
            (Call && !IsDirect ? "in '" + calleeName(Call, Context) + "' "
                               : "") +
            "was rejected");
    if (!F)
      return;
    if (!IsDirect)
      Out.note(*F, What.Where, "it is launched here, and left to the caller");
    const CallSite Outer = Errors.outsideMacros(Site);
    const ErrorUse &Error = Errors.lookAhead(Site).Use;
    if (Error.Wait)
      Out.note(*F, Error.Wait->getBeginLoc(),
               "'" + calleeName(Error.Wait, Context) +
                   "' succeeds after a rejected launch; only "
                   "'cudaGetLastError' and 'cudaPeekAtLastError' show it");
    if (Error.Erased)
      Out.note(*F, Error.Erased->getBeginLoc(),
               "Thrust clears the error here, and does not report it");
    if (Error.Region)
      Out.note(*F, Error.Region->getBeginLoc(),
               "each thread of this region has a last error of its own, which "
               "no later code sees");
    if (Error.Fetch)
      Out.note(*F, Error.Fetch->getBeginLoc(),
               "the error is fetched here, but not tested");
    if (Error.Fetch &&
        useOf(Error.Fetch, *Site.In, Unit).Outcome == UseKind::Discarded)
      StatusReporter::refuse(*F, "the code discards the error on purpose");
    else if (!Call)
      StatusReporter::refuse(*F, "the launch is made by a constructor");
    else
      F->offer(std::bind_front(&AddCheck::afterLaunch, Rewrite,
                               cast<CallExpr>(Outer.Call),
                               std::cref(*Outer.In)));
  }

  ASTContext &Context;
  StatusReporter Out;
  Flows &Unit;
  AddCheck Rewrite;
  LastError Errors;
  bool ReportExported;
};

} // namespace

std::vector<Finding> findUncheckedLaunches(Program &P, OptionLookup Option) {
  return LaunchCheck(P, Option).run();
}

} // namespace cudalint
