// Copies and kernels that cover another area than their buffer has.

#ifndef CUDALINT_CHECKS_PITCH_FAULTS_EXTENTS_H
#define CUDALINT_CHECKS_PITCH_FAULTS_EXTENTS_H

#include "checks/pitch/faults/RowUses.h"

namespace cudalint {

/// A flat copy or memset that counts padding which one of its buffers lacks.
struct Overrun {
  const ApiCall *Call = nullptr;
  Operand Packed;
  /// Null if `Packed` is an array variable.
  const Allocation *Buffer = nullptr;
  /// Whose pitch the count holds.
  const Allocation *Padded = nullptr;
};

std::vector<Overrun> findOverruns(Program &Unit);

/// A use that takes a buffer's width for its height, and the reverse.
struct ExchangedExtents {
  const clang::Expr *Site = nullptr;
  const CallPath *Path = nullptr;
  LaunchContext Where;
  /// For a use by host code.
  const ApiCall *Call = nullptr;
  /// Null for an array.
  const Allocation *Buffer = nullptr;
  /// For an array: the call that allocates it.
  const ApiCall *Array = nullptr;
};

std::vector<ExchangedExtents> findExchangedExtents(Program &Unit);

} // namespace cudalint

#endif
