#ifndef CUDALINT_CHECKS_ANALYSIS_WARP_REACH_H
#define CUDALINT_CHECKS_ANALYSIS_WARP_REACH_H

#include "checks/analysis/warp/Warp.h"

namespace cudalint {

/// Estimates how many of a launch's warps get to an access. A halo is loaded by
/// the warps at a block's edge, and a prologue run by the first block.
class Reach {
public:
  /// The share of a grid that one block is taken to be.
  static constexpr double OneBlock = 1.0 / 64;

  Reach(const LaunchConfig &Launched, const ParameterRanges &Sizes)
      : Launched(Launched), Sizes(Sizes) {}

  /// The share of warps in which a lane may pass the guard: above 0, up to 1.
  double sharePassing(const Term *Guard);

private:
  void addBlock(std::array<int64_t, 3> Index, double Share);

  const LaunchConfig &Launched;
  const ParameterRanges &Sizes;
  /// Sampled on first use, each with the share of warps that it stands for.
  std::deque<Warp> Warps;
  std::vector<double> Shares;
};

} // namespace cudalint

#endif
