#ifndef CUDALINT_CHECKS_SYNC_HAZARDS_H
#define CUDALINT_CHECKS_SYNC_HAZARDS_H

#include "checks/analysis/Program.h"
#include "checks/analysis/trace/KernelTrace.h"

namespace cudalint {

/// Two accesses that nothing orders, in the order of the trace's run.
struct Race {
  const Kernel *Subject = nullptr;
  const Access *First = nullptr, *Second = nullptr;
  bool IsWithinWarp = false;
  /// They are one store, which no barrier can part.
  bool IsAtOnce = false;
  /// Such as "thread 0 writes 'tile' at byte 4, which thread 1 has read".
  std::string Witness;
};

/// A barrier that some threads pass by, to go on working with the others.
struct Divergence {
  const Kernel *Subject = nullptr;
  const Barrier *Missed = nullptr;
  std::string Witness;
};

/// What running a block of each kernel shows. It is for `Program::memo`.
struct Hazards {
  explicit Hazards(Program &P);

  std::vector<Race> Races;
  std::vector<Divergence> Divergences;
};

} // namespace cudalint

#endif
