// swap-axes, and the two ways in which it edits a kernel. AxisLimits finds the
// test that keeps the old order for narrow data.

#ifndef CUDALINT_CHECKS_ACCESS_SWAP_SWAPAXES_H
#define CUDALINT_CHECKS_ACCESS_SWAP_SWAPAXES_H

#include "checks/rewrite/legality/KernelTraits.h"
#include "checks/rewrite/legality/Target.h"

namespace cudalint {

std::vector<RewriteResult> swapAxes(const Target &Wanted);
std::vector<RewriteResult> reshapeBlock(const Target &Wanted);

/// Refuses unless the kernel has internal linkage and each mention of it is a
/// launch that can be edited.
RewriteResult swapWithLaunches(const Target &Wanted, const KernelTraits &Traits,
                               Fix Draft);

/// Another order for the threads of a block.
struct Renumbering {
  LaneOrder Order;
  /// The threads keep their numbers unless all of these hold.
  std::vector<std::string> Tests;
  /// Loads that are left with half of each sector.
  std::vector<const clang::Expr *> HalfLoads;
};

/// Right for any launch.
RewriteResult renumberThreads(const Target &Wanted, Renumbering New, Fix Draft);

} // namespace cudalint

#endif
