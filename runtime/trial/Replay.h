#ifndef CUDALINT_RUNTIME_TRIAL_REPLAY_H
#define CUDALINT_RUNTIME_TRIAL_REPLAY_H

// A capture has the bytes and a bundle knows what they mean. This file joins
// the two into a problem that a trial can run; it needs no GPU.

#include "runtime/capture/Capture.h"
#include "runtime/inputs/Scenario.h"
#include "runtime/trial/Outcome.h"

namespace cudalint::verify {

/// One captured launch, for one candidate. It points into the capture.
struct Replay {
  /// Throws an Error if the launch does not suit the kernel or the candidate.
  Replay(const Kernel &K, const Candidate &C, const CapturedLaunch &L,
         uint64_t Seed);

  const Kernel &kernel() const { return *Scenarios.back().Described; }

  /// The candidate, with layouts that name the buffers of `kernel()`.
  Candidate Rewrite;
  /// With poisoned outputs if any are known, and then as recorded.
  std::vector<Scenario> Scenarios;
};

/// Throws an Error that lists the captured kernels if `K` is not among them.
std::vector<const CapturedLaunch *> launchesOf(const Capture &All,
                                               const Kernel &K);

/// Which of several launches' outcomes speaks for all: a rejection, or else
/// among the weakest passes the one whose original ran longest, or the first.
size_t decisiveAmong(const std::vector<Outcome> &Outcomes);

} // namespace cudalint::verify

#endif
