// cuda-unchecked-launch

#include "checks/analysis/Program.h"
#include "checks/unchecked/LastError.h"
#include "checks/unchecked/Reporter.h"
#include "checks/unchecked/StatusUse.h"
#include "checks/unchecked/Unchecked.h"

using namespace clang;

namespace cudalint {

std::vector<Finding> findUncheckedLaunches(Program &P, OptionLookup Option) {
  const ASTContext &Context = P.context();
  StatusReporter Out(Context, Option);
  const bool ReportExported = Out.flag("ReportExported");
  Flows &Unit = P.flows();
  const AddCheck Rewrite(P, Out.checkerNames());
  LastError Errors(Unit);

  for (const Flow *In : Unit.onHost()) {
    for (const FlowStep &S : In->steps()) {
      const auto *Launch = dyn_cast_or_null<CUDAKernelCallExpr>(S.Statement);
      if (!Launch)
        continue;
      const LaunchErrorUse Error = Errors.afterLaunch(Launch, *In);
      if (Error.Tested || (Error.Exported && !ReportExported))
        continue;
      Finding *F =
          Out.add(Launch, "nothing tests whether the launch of '" +
                              calleeName(Launch, Context) + "' was rejected");
      if (!F)
        continue;
      if (Error.Wait)
        Out.note(*F, Error.Wait->getBeginLoc(),
                 "'" + calleeName(Error.Wait, Context) +
                     "' succeeds after a rejected launch; only "
                     "'cudaGetLastError' and 'cudaPeekAtLastError' show it");
      if (Error.Fetch)
        Out.note(*F, Error.Fetch->getBeginLoc(),
                 "the error is fetched here, but not tested");
      if (Error.Fetch &&
          useOf(Error.Fetch, *In, Unit).Outcome == UseKind::Discarded)
        StatusReporter::refuse(*F, "the code discards the error on purpose");
      else
        F->offer([=] { return Rewrite.afterLaunch(Launch, *In); });
    }
  }
  return Out.take();
}

} // namespace cudalint
