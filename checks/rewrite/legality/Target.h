// The rules that all rewrites of wasteful accesses share. A rewrite gets a
// `Target`, asks this folder what holds in every build and for every caller,
// and gives a `Fix` with its assumptions, or a `Refusal` with its reason.

#ifndef CUDALINT_CHECKS_REWRITE_LEGALITY_TARGET_H
#define CUDALINT_CHECKS_REWRITE_LEGALITY_TARGET_H

#include "checks/analysis/Program.h"
#include "checks/analysis/warp/Prediction.h"
#include "checks/rewrite/edit/Fix.h"

namespace cudalint {

/// The wasteful accesses that a rewrite is asked to mend.
struct Target {
  Program &Unit;
  const Kernel &Subject;
  const KernelPrediction &Under;
  llvm::ArrayRef<const Prediction *> Wasteful;
};

} // namespace cudalint

#endif
