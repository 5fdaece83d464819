#ifndef CUDALINT_RUNTIME_INPUTS_VARIATIONS_H
#define CUDALINT_RUNTIME_INPUTS_VARIATIONS_H

#include "runtime/inputs/Scenario.h"

namespace cudalint::verify {

/// A launch that the linter did not see, but that another caller could make.
struct Variation {
  /// Only its name is set if it was skipped from the start.
  Scenario Launch;
  /// The two buffers that overlap. Empty if the block's shape is what varies.
  std::vector<unsigned> Overlapping;
  /// Its block or its grid is not that of the problem which it comes from.
  bool ChangesLaunch = true;
  /// Why it says nothing of a rewrite, if it does not.
  std::string Skipped;
};

/// Other block shapes, and then pairs of buffers that overlap, on problems like
/// `Scenarios`. There are none for a kernel without restrictions.
std::vector<Variation> chooseVariations(const Kernel &K,
                                        const ScenarioOptions &Options,
                                        const std::vector<Scenario> &Scenarios,
                                        const BundledUnit &In);

/// Skips those that the candidate's assumptions excuse it from.
std::vector<Variation> claimedBy(const Candidate &C,
                                 std::vector<Variation> Variations);

} // namespace cudalint::verify

#endif
