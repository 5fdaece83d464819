// From terms to sectors. A `LaunchConfig` gives the block and the constants,
// `Samples` chooses warps, `Warp` evaluates a term for each of their lanes, and
// `Sectors` counts what those addresses touch.

#ifndef CUDALINT_CHECKS_ANALYSIS_WARP_PREDICTION_H
#define CUDALINT_CHECKS_ANALYSIS_WARP_PREDICTION_H

#include "checks/analysis/warp/Instructions.h"
#include "checks/analysis/warp/Sectors.h"
#include "checks/analysis/warp/Warp.h"

namespace cudalint {

/// How the active lanes of a warp lie in memory.
struct Spread {
  /// The commonest distance in bytes from one lane to the next.
  int64_t Stride = 0;
  /// The distance differs between samples, or rests on a stand-in.
  bool Varies = false;
  /// The number of stretches of memory without a gap.
  unsigned Runs = 0;
  unsigned ActiveLanes = 0;
};

/// What the model says of one access to global or shared memory.
struct Prediction {
  enum Status : uint8_t {
    Predicted,
    /// The address depends on loaded data, or is scattered by a hash. The
    /// counts are those of random addresses.
    Indirect,
    Unknown,
    /// No lane of the sampled warps makes the access.
    Unreached,
  };

  const Access *Subject = nullptr;
  Status State = Unknown;
  /// Unless `Predicted`: why the address cannot be predicted.
  std::string Reason;
  /// It is unknown only because the address is too large to work out.
  bool Cutoff = false;
  Instructions Moves;
  /// For one instruction of one warp, as the mean over the samples. For shared
  /// memory, `Sectors` and `Ideal` count wavefronts.
  double Sectors = 0;
  double Ideal = 0;
  double WhenAligned = 0;
  double Lines = 0;
  /// Any waste is over after the first iterations of a loop, as in a butterfly.
  bool Transient = false;
  /// Some warps lack lanes, or touch more sectors than others.
  bool Uneven = false;
  Spread Pattern;
  /// An estimate of how often a thread makes the access.
  double Repeats = 1;

  /// Whether it touches at least `Ratio` times the ideal, for a reason other
  /// than misalignment and by more than the odd sector.
  bool wastes(double Ratio) const;
  /// The same for the banks of shared memory.
  bool conflicts() const;
  /// The sectors that a warp touches here over the whole kernel.
  double cost() const { return Sectors * Moves.Count * Repeats; }
};

/// A kernel under one setting.
struct KernelPrediction {
  LaunchConfig Launched;
  std::vector<Prediction> Accesses;

  /// The sectors beyond the ideal that a warp touches at predicted addresses,
  /// if it makes each access once.
  double excess() const;
};

/// Nsight Compute's ratio from which an access counts as wasteful.
constexpr double WastefulRatio = 1.9;

KernelPrediction predict(const KernelTrace &Trace, const ParameterRanges &Sizes,
                         const Layouts &Types, const LaunchConfig &Launched,
                         LaneOrder Order = HardwareOrder);

} // namespace cudalint

#endif
