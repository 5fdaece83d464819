#ifndef CUDALINT_RUNTIME_TRIAL_TRIAL_H
#define CUDALINT_RUNTIME_TRIAL_TRIAL_H

#include "runtime/base/Process.h"
#include "runtime/compile/Builds.h"
#include "runtime/inputs/Variations.h"
#include "runtime/trial/Outcome.h"

namespace cudalint::verify {

/// Whose code runs in a step, and so who is to blame if the step fails.
enum class Party : uint8_t { Runtime, Original, Rewrite };

/// One candidate against its original.
struct Trial {
  const Kernel &K;
  const Candidate &C;
  const std::vector<Scenario> &Scenarios;
  Binary Original, Rewritten;
  std::string_view Support;
  int DeviceOrdinal = 0;
  /// For one launch of either kernel.
  Seconds Limit;
  bool Timed = true;
  std::span<const Variation> Variations = {};

  /// Compares the kernels in every scenario and then in every variation that is
  /// not skipped, and times them in the last scenario if they agree. A fault or
  /// a write out of bounds throws, and an endless kernel never returns: call
  /// this through runIsolated. Each Step's kind is a Party.
  Outcome run(const StepListener &Announce) const;
};

/// The title of the steps that run a scenario.
std::string titleOf(const Scenario &S);

} // namespace cudalint::verify

#endif
