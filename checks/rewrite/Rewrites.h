#ifndef CUDALINT_CHECKS_REWRITE_REWRITES_H
#define CUDALINT_CHECKS_REWRITE_REWRITES_H

#include "checks/analysis/Prediction.h"
#include "checks/analysis/Program.h"
#include "checks/rewrite/Fix.h"

namespace cudalint {

/// The wasteful accesses that a rewrite is asked to mend.
struct Target {
  Program &Unit;
  const Kernel &Subject;
  const Forecast &Under;
  llvm::ArrayRef<const Prediction *> Wasteful;
};

/// What each rewrite makes of the target, the preferred fix first.
std::vector<RewriteResult> offerRewrites(const Target &Wanted);

// One file each. A rewrite that is not meant for the target gives nothing.
std::vector<RewriteResult> swapAxes(const Target &Wanted);
std::vector<RewriteResult> stageTile(const Target &Wanted);
std::vector<RewriteResult> interleave(const Target &Wanted);
std::vector<RewriteResult> splitStructs(const Target &Wanted);
/// Alignment removes all the waste of a struct that one instruction can move,
/// and only part of a larger one's, so the two rank differently.
std::vector<RewriteResult> alignSmallStructs(const Target &Wanted);
std::vector<RewriteResult> alignLargeStructs(const Target &Wanted);
std::vector<RewriteResult> vectorize(const Target &Wanted);
std::vector<RewriteResult> stageRows(const Target &Wanted);
std::vector<RewriteResult> warpPerRow(const Target &Wanted);
std::vector<RewriteResult> stageElements(const Target &Wanted);

} // namespace cudalint

#endif
