#ifndef CUDALINT_CHECKS_ANALYSIS_WARP_PARAMETERRANGES_H
#define CUDALINT_CHECKS_ANALYSIS_WARP_PARAMETERRANGES_H

#include "checks/analysis/trace/KernelTrace.h"
#include "llvm/ADT/DenseSet.h"

namespace cudalint {

/// What a kernel's use of a run-time value says about its size.
///
/// `a[i * s]` wastes sectors only if `s` is large, and nothing says that it is:
/// BLAS-like code passes 1 there. In `a[i * n + k]`, or under `k < n`, `n` is
/// evidently the extent of something.
struct ParameterRanges {
  /// Upper bounds of indices, their divisors, and the lengths of rows.
  llvm::DenseSet<const Term *> Extents;
  /// The extents that only a loop suggests, like `s` in `a[i * s + k]`. They
  /// say nothing of other kernels: if `i` counts in chunks, `s` may still be 1.
  llvm::DenseSet<const Term *> Presumed;
  /// Values that fit inside an extent, like `radius` in `i + radius < n`, and
  /// lower bounds of indices.
  llvm::DenseSet<const Term *> Margins;
  /// Stand-ins that come before all of the above.
  llvm::DenseMap<const Term *, int64_t> Chosen;
};

/// The run-time values in a term that all lanes share.
llvm::SetVector<const Term *> openValuesIn(const Term *Root);

ParameterRanges parameterRangesOf(const KernelTrace &Trace);

} // namespace cudalint

#endif
