// The two ways in which swap-axes edits a kernel.

#ifndef CUDALINT_CHECKS_REWRITE_SWAPAXES_H
#define CUDALINT_CHECKS_REWRITE_SWAPAXES_H

#include "checks/rewrite/KernelTraits.h"
#include "checks/rewrite/Rewrites.h"

namespace cudalint {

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
