// The compiler fuses a multiplication with an addition into one instruction,
// which rounds once. Where it has a choice, or where a loop's edge lies between
// the two, other code around them can change the last bit of the result.

#ifndef CUDALINT_CHECKS_REWRITE_LEGALITY_ROUNDING_H
#define CUDALINT_CHECKS_REWRITE_LEGALITY_ROUNDING_H

#include "checks/analysis/trace/KernelTrace.h"
#include "checks/rewrite/edit/Fix.h"

namespace cudalint {

/// What a rewrite does to a loop.
enum class LoopChange : uint8_t {
  /// It holds the same code, and is unrolled differently.
  Reshaped,
  /// The code around it comes into a loop too.
  Widened,
};

/// Adds an assumption if the change may fuse arithmetic differently.
void assumeSameFusion(const KernelTrace &Trace, const Loop &Changed,
                      LoopChange How, Fix &Draft);

} // namespace cudalint

#endif
