#ifndef CUDALINT_TOOL_SUPPORT_WORKERS_H
#define CUDALINT_TOOL_SUPPORT_WORKERS_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"
#include <chrono>
#include <deque>
#include <functional>
#include <list>
#include <optional>
#include <set>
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

/// Sends a question to the parent, and waits for the answer. Once at most.
using AskParent = llvm::function_ref<std::string(llvm::StringRef Question)>;

/// Work that several tasks begin with. One process, a fork server, does it, and
/// their workers are forks of that process.
struct SharedStart {
  /// Does what is left of the task that has this `Brief`.
  using Rest =
      llvm::function_ref<std::string(llvm::StringRef Brief, AskParent)>;
  /// Does not return.
  using Serve = llvm::function_ref<void(Rest)>;

  /// The same for all that share it. Empty for a task that shares nothing.
  std::string Key;
  /// Runs in the server. If it returns, or passes a limit, each task does all
  /// of its own `Work`.
  std::function<void(Serve)> Prepare;
};

/// What a worker does, and what its parent does for it.
struct WorkerTask {
  using Job = llvm::function_ref<std::string(AskParent)>;

  /// Only this runs in the worker.
  std::function<std::string(AskParent)> Work;
  std::function<void(llvm::Expected<std::string>)> Done;
  std::function<void(llvm::StringRef Question)> Hear;
  /// Unless it `Must`, it may give nothing until other tasks have come further.
  std::function<std::optional<std::string>(bool Must)> Answer;
  SharedStart Start;
  /// A server may be older than the task, so this is all that it knows of it.
  std::function<std::string()> Brief;
};

/// Runs each task in a forked process, `Jobs` at a time, so that a crash, a
/// hang or a lack of memory costs one task. A worker that waits for an answer
/// is no job and spends no time, and those that wait hold a bounded memory.
///
/// The calling process must have one thread.
class WorkerPool {
public:
  WorkerPool(unsigned Jobs, WorkerLimits Limits);
  WorkerPool(const WorkerPool &) = delete;
  ~WorkerPool();

  /// Gives the task's number. Both may be called while the pool runs.
  size_t add(WorkerTask Task);
  /// Has a task start before those that are not hurried.
  void hurry(size_t Number) { Hurried.push_back(Number); }

  void run();

private:
  struct Worker;
  struct Server;
  Server *serverFor(const SharedStart &Start);
  void finish(Worker &Ended);
  bool startNext(std::deque<Worker> &Running);
  bool resumeOne(std::deque<Worker> &Waiting, std::deque<Worker> &Running);

  unsigned Jobs;
  WorkerLimits Limits;
  std::deque<WorkerTask> Tasks;
  std::set<size_t> Started;
  std::deque<size_t> Queue, Hurried;
  /// The one that was used last comes last.
  std::list<Server> Servers;
  /// The keys of the servers that have ended by themselves.
  std::set<std::string> Failed;
};

/// For tasks that ask nothing. `Done` runs in order of completion.
void runInWorkers(
    size_t Count, unsigned Jobs, WorkerLimits Limits,
    llvm::function_ref<std::string(size_t)> Work,
    llvm::function_ref<void(size_t, llvm::Expected<std::string>)> Done);

} // namespace cudalint

#endif
