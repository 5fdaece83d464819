// Which warps of a launch stand for all of them.

#ifndef CUDALINT_CHECKS_ANALYSIS_WARP_SAMPLES_H
#define CUDALINT_CHECKS_ANALYSIS_WARP_SAMPLES_H

#include "checks/analysis/warp/Warp.h"
#include <deque>

namespace cudalint {

/// A few warps, chosen to show what kinds of access there are. The last one is
/// from late in the loops.
std::deque<Warp> tellingWarps(const LaunchConfig &Launched,
                              const ParameterRanges &Sizes, LaneOrder Order,
                              bool SmallValues);

/// Warps from the middle of the grid, for code that keeps clear of its edges.
std::deque<Warp> interiorWarps(const LaunchConfig &Launched,
                               const ParameterRanges &Sizes, LaneOrder Order,
                               bool SmallValues);

/// Stand-ins with which some lane of the telling warps passes a guard, as they
/// must for `x >= left && x < left + width`. Empty if none are found.
std::optional<ParameterRanges> rangesPassing(const Term *Guard,
                                             const LaunchConfig &Launched,
                                             ParameterRanges Sizes,
                                             LaneOrder Order, bool SmallValues);

/// One warp in some iteration, and in the first for loops that end before that.
struct FairSample {
  Sample Later;
  Sample First;
};

/// Each warp of a block equally often, from many blocks and iterations, so that
/// a mean over them is close to that over the launch.
std::vector<FairSample> fairSamples(const LaunchConfig &Launched,
                                    LaneOrder Order);

} // namespace cudalint

#endif
