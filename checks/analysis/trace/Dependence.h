// Whether the order of two of a thread's accesses may matter.

#ifndef CUDALINT_CHECKS_ANALYSIS_TRACE_DEPENDENCE_H
#define CUDALINT_CHECKS_ANALYSIS_TRACE_DEPENDENCE_H

#include "checks/analysis/symbolic/Polynomial.h"
#include "checks/analysis/trace/KernelTrace.h"

namespace cudalint {

enum class Conflict : uint8_t {
  /// Neither writes, or their buffers are known to be apart.
  None,
  /// They go through different pointers, which callers may let overlap.
  IfAliased,
  /// In any one iteration they are at one address.
  SameAddress,
  /// They are in one buffer.
  SameBuffer,
};

Conflict conflictBetween(const Access &A, const Access &B);
/// Whether they conflict though no two buffers overlap.
bool conflictEvenIfApart(const Access &A, const Access &B);

inline bool mayConflict(const Access &A, const Access &B) {
  return conflictBetween(A, B) != Conflict::None;
}

/// An access at `Start + Stride * iteration`.
struct AffineAccess {
  Polynomial Start;
  /// In bytes, and not zero.
  int64_t Stride = 0;
  int64_t Size = 0;
};

/// `Count` is a recurrence that grows by one. Empty unless the address moves
/// with it by a constant.
std::optional<AffineAccess> affineIn(const Access &A, const Term *Count);

/// Whether they may touch one byte in iterations with different numbers.
bool mayConflictAcrossIterations(const AffineAccess &A, const AffineAccess &B);

} // namespace cudalint

#endif
