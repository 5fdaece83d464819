// From sectors to time. A kernel takes as long as the busiest of four parts of
// the GPU needs for it, so waste costs nothing while another part is busier.

#ifndef CUDALINT_CHECKS_ANALYSIS_WARP_COSTMODEL_H
#define CUDALINT_CHECKS_ANALYSIS_WARP_COSTMODEL_H

#include "checks/analysis/warp/Prediction.h"

namespace cudalint {

/// The cycles for which one warp keeps each part of its SM's share busy.
struct Load {
  /// Issuing instructions.
  double Issue = 0;
  /// L1 looks up one 128-byte line, or makes one pass over the banks, a cycle.
  double L1 = 0;
  /// The sectors that L1 does not keep, and all that are stored.
  double L2 = 0;
  /// The sectors that no cache keeps.
  double Dram = 0;

  Load &operator+=(const Load &Other);
  double cycles() const;
};

/// How many times as fast the model must make a kernel for that to count.
constexpr double ClearGain = 1.25;

/// Estimates the time of a kernel under one setting.
class CostModel {
public:
  CostModel(const KernelTrace &Trace, const ParameterRanges &Sizes,
            const KernelPrediction &Under);

  Load asWritten() const;
  /// The load if the accesses that `IsMended` picks wasted nothing.
  Load with(llvm::function_ref<bool(const Prediction &)> IsMended) const;

  /// The load if those that `IsWidened` picks took `Width` bytes at a time.
  Load withWider(llvm::function_ref<bool(const Prediction &)> IsWidened,
                 int64_t Width) const;
  /// The time that a load takes for each thread, with that for starting blocks.
  double cyclesPerThread(const Load &Busy) const;
  /// Whether it is over in about the time that any launch takes.
  bool isNegligible() const;

private:
  struct Part {
    const Prediction *Of = nullptr;
    Load AsWritten, Mended;
  };

  const LaunchConfig &Launched;
  Load Arithmetic;
  std::vector<Part> Parts;
};

} // namespace cudalint

#endif
