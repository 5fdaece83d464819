// Which loads and stores nvcc makes of a kernel's accesses.

#ifndef CUDALINT_CHECKS_ANALYSIS_WARP_INSTRUCTIONS_H
#define CUDALINT_CHECKS_ANALYSIS_WARP_INSTRUCTIONS_H

#include "checks/analysis/trace/KernelTrace.h"

namespace cudalint {

/// The widest that every GPU has.
constexpr int64_t WidestInstruction = 16;

/// How the compiler carries an access out.
struct Instructions {
  /// The bytes that each moves for a lane.
  int64_t Width = 0;
  /// Where the first one starts, from the access's own address.
  int64_t Offset = 0;
  /// How many there are; a fraction where several accesses share one.
  double Count = 1;
};

/// An object moves in pieces no wider than its alignment, narrowed to the
/// fields that are used. Accesses within one aligned piece move together,
/// unless a branch or an access that may overlap lies between them. The result
/// has an entry for each access of the trace.
std::vector<Instructions> instructionsOf(const KernelTrace &Trace,
                                         const Layouts &Types);

} // namespace cudalint

#endif
