#ifndef CUDALINT_CHECKS_ACCESS_ELEMENTS_ELEMENTFOOTPRINT_H
#define CUDALINT_CHECKS_ACCESS_ELEMENTS_ELEMENTFOOTPRINT_H

#include "checks/access/elements/ElementMoves.h"
#include <set>

namespace cudalint {

/// Offsets from a start that a thread's addresses share.
using Bytes = std::set<int64_t>;

/// What a thread's accesses to one buffer may touch.
struct Footprint {
  /// For each site, over all passes of its loops.
  std::map<const clang::Stmt *, Bytes> Touched;
  /// The loops that always run their full count.
  llvm::DenseSet<const clang::Stmt *> Counted;

  /// What is touched whenever the statements are entered.
  Bytes certainIn(llvm::ArrayRef<const clang::Stmt *> Statements) const;
};

/// Whether two threads of the first few blocks have runs with a common element,
/// given that each warp's runs fill a range.
bool runsOverlap(const Term *First, RunShape Shape, const KernelTrace &Trace,
                 const LaunchConfig &Launched, const ParameterRanges &Sizes);

} // namespace cudalint

#endif
