#ifndef CUDALINT_TOOL_WORKER_LANEPATTERNS_H
#define CUDALINT_TOOL_WORKER_LANEPATTERNS_H

#include "tool/worker/UnitResult.h"

namespace cudalint {

class Program;
struct Prediction;

/// Where one warp goes at an access: the fullest of the first warps of the
/// first blocks. It has no addresses if they are not known.
LanePattern patternOf(Program &P, const Kernel &Subject,
                      const KernelPrediction &Under, const Prediction &Access);

/// That of each access to global memory, under the kernel's first setting.
std::vector<LanePattern> patternsOf(Program &P, const Kernel &Subject);

} // namespace cudalint

#endif
