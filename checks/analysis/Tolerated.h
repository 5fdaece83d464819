#ifndef CUDALINT_CHECKS_ANALYSIS_TOLERATED_H
#define CUDALINT_CHECKS_ANALYSIS_TOLERATED_H

#include "checks/analysis/Flow.h"

namespace cudalint {

/// For launches of a function: an earlier runtime call that the function lets
/// fail, and whose error would still be the last one at the launch.
llvm::DenseMap<const clang::Stmt *, const clang::CallExpr *>
toleratedFailures(const Flow &In, Flows &Unit);

} // namespace cudalint

#endif
