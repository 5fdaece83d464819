#ifndef CUDALINT_RUNTIME_INPUTS_SCENARIO_H
#define CUDALINT_RUNTIME_INPUTS_SCENARIO_H

#include "runtime/inputs/Variables.h"
#include <memory>

namespace cudalint::verify {

struct CapturedLaunch;

/// Other data, for an original that fails or does nothing on the usual.
enum class Extreme : uint8_t {
  None,
  /// All integers in buffers are zero, as counters and offsets start.
  Least,
  /// Indices and lengths are the largest that fit, and reals vary widely.
  Most,
};

/// A problem to run both kernels on.
struct Scenario {
  /// "tiny", "odd", "round", "large", or "fixed" where nothing is left open.
  /// A replay or a variation is named after its launch.
  std::string Name;
  Plan Inputs;
  uint64_t Seed = 0;
  /// Real inputs take both signs. Otherwise they are positive, so that roots
  /// and logarithms give numbers.
  bool Signed = false;

  /// For a replay: the launch.
  const CapturedLaunch *Recorded = nullptr;
  /// The kernel that `Inputs` describes, if its buffers or its launch are not
  /// the bundle's.
  std::shared_ptr<const Kernel> Described;
  /// Buffers that are only written start from poison, not as recorded.
  bool Poisoned = false;
  Extreme Data = Extreme::None;

  const Kernel &kernelOr(const Kernel &Bundled) const {
    return Described ? *Described : Bundled;
  }
};

struct ScenarioOptions {
  Overrides Given;
  uint64_t Seed = 1;
  /// For a kernel that cannot run odd sizes.
  bool RoundOnly = false;
  /// For one that cannot run the large problem: what to divide its size by.
  unsigned Shrink = 1;
  uint64_t CacheBytes = 50 << 20;
  /// The most that one copy of all buffers may take.
  uint64_t MemoryBytes = uint64_t(4) << 30;
};

/// Problems of rising size; the last is the one to time. Throws an Error that
/// says why if there are none.
std::vector<Scenario> chooseScenarios(const Kernel &K,
                                      const ScenarioOptions &Options);

/// The smallest problem that fills more than one of the largest blocks, or else
/// the nearest to that.
std::optional<Plan> chooseWidePlan(const Kernel &K,
                                   const ScenarioOptions &Options);

} // namespace cudalint::verify

#endif
