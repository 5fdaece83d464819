#ifndef CUDALINT_TOOL_SUPPORT_WORKERS_H
#define CUDALINT_TOOL_SUPPORT_WORKERS_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"
#include <chrono>
#include <deque>
#include <functional>
#include <optional>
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

/// What a worker does, and what its parent does for it.
struct WorkerTask {
  /// Sends a question to the parent, and waits for the answer. Once at most.
  using Ask = llvm::function_ref<std::string(llvm::StringRef Question)>;

  /// Only this runs in the worker.
  std::function<std::string(Ask)> Work;
  std::function<void(llvm::Expected<std::string>)> Done;
  std::function<void(llvm::StringRef Question)> Hear;
  /// Unless it `Must`, it may give nothing until other tasks have come further.
  std::function<std::optional<std::string>(bool Must)> Answer;
};

/// Runs each task in a forked process, `Jobs` at a time, so that a crash, a
/// hang or a lack of memory costs one task. A worker that waits for an answer
/// is no job and spends no time, and those that wait hold a bounded memory.
///
/// The calling process must have one thread.
class WorkerPool {
public:
  WorkerPool(unsigned Jobs, WorkerLimits Limits) : Jobs(Jobs), Limits(Limits) {}

  /// Gives the task's number. Both may be called while the pool runs.
  size_t add(WorkerTask Task);
  /// Has a task start before those that are not hurried.
  void hurry(size_t Number) { Hurried.push_back(Number); }

  void run();

private:
  struct Worker;
  bool startNext(std::deque<Worker> &Running);
  bool resumeOne(std::deque<Worker> &Waiting, std::deque<Worker> &Running);

  unsigned Jobs;
  WorkerLimits Limits;
  /// One that has started has no `Work`.
  std::deque<WorkerTask> Tasks;
  std::deque<size_t> Queue, Hurried;
};

/// For tasks that ask nothing. `Done` runs in order of completion.
void runInWorkers(
    size_t Count, unsigned Jobs, WorkerLimits Limits,
    llvm::function_ref<std::string(size_t)> Work,
    llvm::function_ref<void(size_t, llvm::Expected<std::string>)> Done);

} // namespace cudalint

#endif
