#include "checks/rewrite/steps/Regridding.h"
#include "checks/analysis/ast/Source.h"
#include "checks/analysis/trace/Dependence.h"
#include "checks/analysis/warp/Prediction.h"
#include "checks/rewrite/legality/TracedBody.h"
#include "checks/rewrite/steps/Guards.h"
#include "checks/rewrite/steps/Positions.h"

namespace cudalint {

/// The threads that a rounded-up grid adds must do nothing.
static bool isGuarded(const Access &A, Terms &T) {
  if (!A.writes() && !(allInputs(A.Address) & (FromThread | FromBlock)))
    return true;
  return llvm::all_of(std::array{0U, 1U}, [&](unsigned Axis) {
    return llvm::any_of(
        limitsOf(indexInGrid(T, Axis), A.Guard),
        [](const Polynomial &Limit) { return !(Limit.inputs() & FromShape); });
  });
}

void requireAnyGrid(Program &Unit, const Kernel &Subject,
                    const KernelTrace &Trace, Fix &Draft, Editor &Edits) {
  if (!usesOnlyGridIndices(Unit, Subject, Trace))
    Edits.refuse("the kernel uses its position other than as "
                 "'blockIdx * blockDim + threadIdx'");
  if (const unsigned Bound = launchBound(Subject.Function);
      Bound && Bound < Draft.Launch.Block.Width * Draft.Launch.Block.Height)
    Edits.refuse("its '__launch_bounds__' allows no block that large");
  for (const KernelPrediction &Under : Unit.predictions(Subject))
    if (Under.Launched.Block[2] > 1)
      Edits.refuse("a launch has threads along z");
  for (const Access &A : Trace.Accesses) {
    if (!isGuarded(A, Unit.arena().T))
      Edits.refuse("no guard keeps further threads from '" +
                   textOf(A.Site, Unit.context()) + "'");
    if (!(allInputs(A.Address) & FromLoop))
      continue;
    // Another grid deals the iterations of a grid-stride loop differently.
    bool Strides = false;
    walk(A.Address, [&](const Term *Part) {
      Strides |= Part->is(Op::GridDim);
      return true;
    });
    for (const Access &Other : Trace.Accesses)
      if (Strides && conflictBetween(A, Other) != Conflict::SameAddress &&
          !mayReorder(A, Other, Draft))
        Edits.refuse("the iterations of a grid-stride loop may depend on each "
                     "other");
  }
  Draft.Assumes.add(Assumption::Launch,
                    "assumes that each launch covers all that the guards let "
                    "through, and that the new grid is at most 65535 high");
}

} // namespace cudalint
