#ifndef CUDALINT_RUNTIME_COMPARE_PAIR_H
#define CUDALINT_RUNTIME_COMPARE_PAIR_H

// Two kernels that the user names become a bundle with one candidate.

#include "runtime/inputs/Scenario.h"

namespace cudalint::verify {

/// A launch as options spell it. An empty or absent member was not given.
struct LaunchOptions {
  std::string Grid, Block;
  std::optional<unsigned> SharedBytes;
};

struct PairOptions {
  /// FILE:KERNEL. The second may leave out the file.
  std::string First, Second;
  std::vector<std::string> IncludeDirs, Flags;
  double Tolerance = 0;
  /// Where the second kernel's launch differs from the first's.
  LaunchOptions SecondLaunch;
};

/// The files are compiled where they lie, so they find their own headers. The
/// kernel has no inputs yet. Throws an Error for options that make no sense.
Bundle bundlePair(const PairOptions &Options);

/// Gives the kernel a parameter for each of `Arguments`, in the forms that
/// docs/capture.md lists, and returns the problems to run.
std::vector<Scenario> describeInputs(Kernel &K, const LaunchOptions &Launch,
                                     const std::vector<std::string> &Arguments,
                                     uint64_t Seed);

/// Reads "X", "X,Y" or "X,Y,Z".
Dim3 parseExtent(const std::string &Text);

} // namespace cudalint::verify

#endif
