#ifndef CUDALINT_CHECKS_EXPLANATION_H
#define CUDALINT_CHECKS_EXPLANATION_H

#include "clang/Basic/SourceLocation.h"
#include <string>
#include <vector>

namespace cudalint {

class Program;
struct Kernel;

/// One global access and what the warp model says of it.
struct ExplainedAccess {
  clang::SourceLocation Where;
  /// The access as written, on one line.
  std::string Text;
  /// "load", "store" or "atomic".
  std::string Kind;
  /// Sectors that a warp touches, and the fewest that would do. Both are zero
  /// where there is no prediction.
  double Sectors = 0;
  double Ideal = 0;
  /// "coalesced", the cause of the waste, or why there is no prediction.
  std::string Verdict;
};

/// A kernel's accesses under one block shape and set of constant arguments.
struct Explanation {
  /// Such as "32x8x1 blocks" or "256x1x1 blocks (assumed)".
  std::string Shape;
  /// Invalid if no launch is in view.
  clang::SourceLocation Launch;
  std::vector<ExplainedAccess> Accesses;
};

std::vector<Explanation> explain(Program &P, const Kernel &K);

/// How many accesses `explain` lists, and how many of those are unknown under
/// every launch.
std::pair<unsigned, unsigned> countAccesses(Program &P, const Kernel &K);

} // namespace cudalint

#endif
