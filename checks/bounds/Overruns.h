#ifndef CUDALINT_CHECKS_BOUNDS_OVERRUNS_H
#define CUDALINT_CHECKS_BOUNDS_OVERRUNS_H

#include "checks/analysis/Program.h"
#include "checks/analysis/trace/HostTrace.h"
#include "checks/analysis/trace/KernelTrace.h"

namespace cudalint {

/// An access that a thread is sure to make outside its buffer.
struct StrayAccess {
  const Kernel *Subject = nullptr;
  const Launch *From = nullptr;
  const Access *Made = nullptr;
  /// Null for an array.
  const Allocation *Of = nullptr;
  bool IsInDynamicShared = false;
  std::string Witness;
};

/// A sum or a product of 32 bits in an address, which a thread's value does not
/// fit.
struct Overflow {
  const Kernel *Subject = nullptr;
  const Launch *From = nullptr;
  const clang::BinaryOperator *Narrow = nullptr;
  std::string Witness;
};

/// What running the first and the last block of each launch shows. It is for
/// `Program::memo`.
struct Overruns {
  explicit Overruns(Program &P);

  std::vector<StrayAccess> Accesses;
  std::vector<Overflow> Overflows;
};

} // namespace cudalint

#endif
