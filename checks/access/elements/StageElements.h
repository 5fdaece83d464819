// stage-elements. ElementRun finds what each thread has to itself, and
// ElementMoves holds the device code that moves it.

#ifndef CUDALINT_CHECKS_ACCESS_ELEMENTS_STAGEELEMENTS_H
#define CUDALINT_CHECKS_ACCESS_ELEMENTS_STAGEELEMENTS_H

#include "checks/rewrite/legality/Target.h"

namespace cudalint {

std::vector<RewriteResult> stageElements(const Target &Wanted);

/// vectorize, for a short run that no one loop walks through.
std::vector<RewriteResult> vectorizeRuns(const Target &Wanted);

} // namespace cudalint

#endif
