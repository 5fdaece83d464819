// Finds faults by running a block. A `Scenario` is one launch with a number for
// each size, `Evaluator` gives each thread's exact value of a term or says that
// it has none, and `BlockRun` takes the threads through the trace's events.

#ifndef CUDALINT_CHECKS_ANALYSIS_WITNESS_SCENARIO_H
#define CUDALINT_CHECKS_ANALYSIS_WITNESS_SCENARIO_H

#include "checks/analysis/trace/HostTrace.h"
#include "checks/analysis/warp/LaunchConfig.h"

namespace cudalint {

using Triple = std::array<int64_t, 3>;

/// One bit for each open value that was given a number, in the order of
/// `Scenario::Open`.
using Choices = uint64_t;

/// The numbers that open values get.
enum class Sizes : uint8_t {
  /// A multiple of any block, which hardly any code forbids.
  Round,
  /// No multiple of a block, or of anything else.
  Odd,
  /// The same, and blocks of unknown width are three warps wide.
  OddBlocks,
};

struct Scenario {
  Scenario(const LaunchConfig &Launched, int64_t Size)
      : Launched(Launched), Size(Size) {}

  const LaunchConfig &Launched;
  /// The host's term for each of the kernel's symbols.
  Bindings Arguments;
  int64_t Size;
  /// The open values that set the block.
  llvm::DenseMap<const Term *, int64_t> Fixed;
  std::vector<const Term *> Open;
  Triple Block = {1, 1, 1}, Grid = {1, 1, 1};
  /// What the grid rests on. Absent if it is not known.
  std::optional<Choices> GridRestsOn;
  /// False if the host's values do not give the block.
  bool HasOwnBlock = false;

  /// Such as ", with n = 4096". Empty if there are no such choices.
  std::string describe(Choices Used) const;
};

/// Absent if the host's own tests rule these sizes out.
std::optional<Scenario> scenarioOf(const KernelTrace &Trace,
                                   const LaunchConfig &Launched, Sizes Kind);

/// Such as "5" or "(5, 1)", with the axes that have more than one value.
std::string spellIndex(const Triple &Index, const Triple &Extent);

} // namespace cudalint

#endif
