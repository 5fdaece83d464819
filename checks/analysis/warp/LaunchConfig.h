#ifndef CUDALINT_CHECKS_ANALYSIS_WARP_LAUNCHCONFIG_H
#define CUDALINT_CHECKS_ANALYSIS_WARP_LAUNCHCONFIG_H

#include "checks/analysis/trace/HostTrace.h"
#include "checks/analysis/trace/KernelTrace.h"

namespace cudalint {

/// The limits of a launch, which are the same on every architecture.
constexpr int64_t MostThreads = 1024, DeepestBlock = 64, HighestGrid = 65535;
/// More takes `cudaFuncSetAttribute`, and must be dynamic.
constexpr int64_t UsualSharedBytes = 48 * 1024;

/// The circumstances under which a kernel's accesses are predicted.
struct LaunchConfig {
  std::array<unsigned, 3> Block = {1, 1, 1};
  /// Zero along an axis whose extent is not a constant.
  std::array<int64_t, 3> Grid = {};
  /// The source does not fix the block shape, or not all of it.
  bool Assumed = false;
  /// Null if no launch is in view.
  const Launch *From = nullptr;
  /// The parameters and uploaded variables whose values are constants.
  Bindings Constants = Bindings();
  /// The loops that step by a grid which already covers their bound.
  llvm::SmallPtrSet<const Loop *, 1> SingleTrips;
  /// The pointers of tensors that the host has shown not to be contiguous.
  llvm::SmallPtrSet<const Term *, 1> Views;

  unsigned threads() const { return Block[0] * Block[1] * Block[2]; }
  /// Such as "32x8x1".
  std::string shape() const;
};

/// The threads that `__launch_bounds__` allows. Zero if it is not given.
unsigned launchBound(const clang::FunctionDecl *Kernel);

/// The shape that `__block_size__` gives all blocks of a kernel.
std::optional<std::array<unsigned, 3>>
fixedBlock(const clang::FunctionDecl *Kernel);

/// A kernel's symbols, with the values that a launch gives them.
Bindings bind(const KernelTrace &Trace, const Launch &From);

/// The distinct settings of a kernel's launches, or one that is inferred from
/// the kernel if there are none.
std::vector<LaunchConfig>
launchConfigsOf(const clang::FunctionDecl *Kernel, const KernelTrace &Trace,
                llvm::ArrayRef<const Launch *> Launches);

} // namespace cudalint

#endif
