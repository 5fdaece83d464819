#ifndef CUDALINT_CHECKS_ANALYSIS_HOSTTRACE_H
#define CUDALINT_CHECKS_ANALYSIS_HOSTTRACE_H

#include "checks/analysis/Index.h"
#include "checks/analysis/Interpreter.h"
#include "checks/analysis/Polynomial.h"

namespace cudalint {

using Extent3 = std::array<const Term *, 3>;

/// One way in which host code comes to launch a kernel.
struct Launch {
  /// A `<<<...>>>` expression or a call such as `cudaLaunchKernel`.
  const clang::Expr *Site = nullptr;
  const CallPath *Path = nullptr;
  /// The definition, if it is in view.
  const clang::FunctionDecl *Kernel = nullptr;
  Extent3 Grid = {};
  Extent3 Block = {};
  const Term *SharedBytes = nullptr;
  /// For each parameter, the value of each leaf. Empty if they are not known.
  std::vector<std::vector<const Term *>> Arguments;
  /// What the host has copied into `__constant__` and `__device__` variables,
  /// by the term with which a kernel loads it.
  std::vector<std::pair<const Term *, const Term *>> Uploads;
};

/// Linear device memory.
struct Allocation {
  const clang::Expr *Site = nullptr;
  const CallPath *Path = nullptr;
  /// The region that pointers into it have as their base.
  const Term *Address = nullptr;
  const Term *Bytes = nullptr;
};

/// What host code does with the CUDA API, on the paths where each call
/// succeeds.
struct HostTrace {
  std::vector<Launch> Launches;
  std::vector<Allocation> Allocations;

  const Allocation *allocationOf(const Term *Pointer) const;
};

/// Runs every host function that leads to the CUDA API, starting from those
/// that nothing in the unit calls.
HostTrace traceHost(Arena &Shared, const Index &Functions);

} // namespace cudalint

#endif
