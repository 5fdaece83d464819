#ifndef CUDALINT_TOOL_WORKER_PROMISES_H
#define CUDALINT_TOOL_WORKER_PROMISES_H

#include "checks/analysis/trace/KernelTrace.h"

namespace cudalint {

/// What a kernel's code takes for granted and its addresses do not show. A
/// launch that breaks one of these has no defined result to compare with.
class Promises {
public:
  Promises(const KernelTrace &Trace, const clang::FunctionDecl *Kernel);

  /// Lanes work together, so a warp must not lack any.
  bool needsWholeWarps() const { return WholeWarps; }
  /// The compiler may assume that no other pointer reaches what `A` touches.
  bool isExclusive(const Access &A) const;

private:
  bool WholeWarps = false;
  /// Functions with `__ldg`, or with a `__restrict__` pointer that is not the
  /// kernel's own parameter.
  llvm::SmallPtrSet<const clang::FunctionDecl *, 4> Restricting;
};

} // namespace cudalint

#endif
