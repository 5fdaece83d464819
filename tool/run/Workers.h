#ifndef CUDALINT_TOOL_RUN_WORKERS_H
#define CUDALINT_TOOL_RUN_WORKERS_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"
#include <chrono>
#include <string>

namespace cudalint {

/// Calls `Work` for each index below `Count` in a forked process, `Jobs` at a
/// time, so that a crash or a hang costs one task. `Done` runs in this process,
/// in order of completion. A `TimeLimit` of zero means none.
///
/// The calling process must have one thread.
void runInWorkers(
    size_t Count, unsigned Jobs, std::chrono::seconds TimeLimit,
    llvm::function_ref<std::string(size_t)> Work,
    llvm::function_ref<void(size_t, llvm::Expected<std::string>)> Done);

} // namespace cudalint

#endif
