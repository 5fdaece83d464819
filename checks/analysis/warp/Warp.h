#ifndef CUDALINT_CHECKS_ANALYSIS_WARP_WARP_H
#define CUDALINT_CHECKS_ANALYSIS_WARP_WARP_H

#include "checks/analysis/warp/LaunchConfig.h"
#include "checks/analysis/warp/ParameterRanges.h"
#include "llvm/Support/Allocator.h"
#include <map>

namespace cudalint {

constexpr unsigned WarpSize = 32;
using LaneMask = uint32_t;

/// The stand-in for an extent: large enough to give each thread of a grid
/// several elements, and a multiple of any tile size.
constexpr int64_t LargeExtent = 1 << 20;

/// How far the values of a term can be trusted, best first.
enum class Certainty : uint8_t {
  Exact,
  /// Stand-ins were used for run-time values that all lanes share.
  Guessed,
  /// The lanes differ by loaded data, for which random numbers stand in.
  Data,
  Unknown,
};

/// A term's value in each lane.
struct Lanes {
  std::array<int64_t, WarpSize> Values = {};
  Certainty Trust = Certainty::Exact;
  /// `Term::Inputs` of what went into the values.
  uint8_t Inputs = 0;
  /// For `Certainty::Unknown`: the term that is to blame.
  const Term *Culprit = nullptr;
};

/// How a block's threads are dealt to lanes.
struct LaneOrder {
  /// Fastest first.
  std::array<unsigned, 3> Axes = {0, 1, 2};
  /// Unless zero: the fastest axis is cut into strips of this many threads,
  /// which are dealt out one after another.
  unsigned Strip = 0;
};
constexpr LaneOrder HardwareOrder = {};
constexpr LaneOrder YFirst = {{1, 0, 2}};

/// One warp of a launch at one moment.
struct Sample {
  std::array<int64_t, 3> BlockIndex = {};
  unsigned WarpIndex = 0;
  /// The iteration that an outermost loop is in, and that of any other.
  unsigned OuterIteration = 0;
  unsigned InnerIteration = 0;
  /// Run-time values that are no evident extents are 1, extents are halved, and
  /// run-time choices go the other way.
  bool SmallValues = false;
  LaneOrder Order = HardwareOrder;
};

/// A number that looks random, and is the same in every run.
uint64_t scramble(uint64_t Value);

/// Evaluates terms for the 32 lanes of a sample.
class Warp {
public:
  Warp(const LaunchConfig &Launched, const ParameterRanges &Sizes,
       Sample Taken);

  const Lanes &evaluate(const Term *Root);

  /// The lanes that may pass a guard. Conditions on data, and on run-time
  /// values that all lanes share, may go either way. With `AnyIteration`, so
  /// may those on the block's index and on loop counters.
  LaneMask lanesPassing(const Term *Guard, bool AnyIteration);

  /// An estimate of how often a loop's body runs.
  double iterationsOf(const Loop &Repeated);

  /// The number of values that it has worked out and keeps.
  size_t evaluated() const { return Evaluated; }

private:
  /// The loops that are not in the sample's iteration.
  using Iterations = std::vector<std::pair<const Loop *, unsigned>>;
  using Memory = llvm::DenseMap<const Term *, const Lanes *>;

  unsigned sampledIteration(const Loop *Repeated) const {
    if (Launched.SingleTrips.contains(Repeated))
      return 0;
    return Repeated->Parent ? Taken.InnerIteration : Taken.OuterIteration;
  }
  Lanes compute(const Term &Root);
  Lanes evaluateAt(const Term *Root, const Loop *Repeated, unsigned Iteration);
  Lanes evaluateLeaf(const Term &Leaf) const;
  Lanes evaluateLoad(const Term &Load);
  Lanes evaluateSelect(const Term &Select);
  Lanes evaluateAfter(const Term &After);
  Lanes standIn(const Term &Open, uint64_t Variation) const;
  LaneMask lanesWhere(const Term *Condition, bool Holds, bool AnyIteration);

  const LaunchConfig &Launched;
  const ParameterRanges &Sizes;
  Sample Taken;
  LaneMask Present = 0;
  Iterations Now;
  std::map<Iterations, Memory> Known;
  llvm::BumpPtrAllocator Results;
  size_t Evaluated = 0;
  llvm::DenseMap<std::pair<const Term *, unsigned>, LaneMask> Masks;
  unsigned Depth = 0;
  uint64_t Budget = 0;
  unsigned Overruns = 0;
};

} // namespace cudalint

#endif
