#ifndef CUDALINT_TOOL_WORKER_HARNESS_H
#define CUDALINT_TOOL_WORKER_HARNESS_H

#include "checks/analysis/Program.h"
#include "checks/analysis/warp/Prediction.h"
#include "llvm/Support/JSON.h"

namespace cudalint {

/// How to run a kernel under a setting: its entry in a bundle's manifest, less
/// the members that name files and candidates. With `PackedRows` a pitch is
/// the width of a row, under which a kernel that ignores it is right.
llvm::json::Object describeHarness(Program &Analysis, const Kernel &Subject,
                                   const LaunchConfig &Launched,
                                   bool PackedRows);

} // namespace cudalint

#endif
