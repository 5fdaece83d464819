#ifndef CUDALINT_TOOL_SUPPORT_WORKERS_H
#define CUDALINT_TOOL_SUPPORT_WORKERS_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"
#include <chrono>
#include <string>

namespace cudalint {

/// What one task may take. Zero means no limit.
struct WorkerLimits {
  WorkerLimits(std::chrono::seconds Time, unsigned MemoryMiB = 0)
      : Time(Time), MemoryMiB(MemoryMiB) {}

  std::chrono::seconds Time;
  /// Resident memory. Address space is not limited, as stacks and sanitizers
  /// reserve far more of it than they use.
  unsigned MemoryMiB;
};

/// Calls `Work` for each index below `Count` in a forked process, `Jobs` at a
/// time, so that a crash, a hang or a lack of memory costs one task. `Done`
/// runs in this process, in order of completion.
///
/// The calling process must have one thread.
void runInWorkers(
    size_t Count, unsigned Jobs, WorkerLimits Limits,
    llvm::function_ref<std::string(size_t)> Work,
    llvm::function_ref<void(size_t, llvm::Expected<std::string>)> Done);

} // namespace cudalint

#endif
