#ifndef CUDALINT_TOOL_SUPPORT_WORKERPROCESS_H
#define CUDALINT_TOOL_SUPPORT_WORKERPROCESS_H

#include "tool/support/Workers.h"
#include <sys/types.h>

namespace cudalint {

/// The parent's end of a forked process that does one task within its limits.
class WorkerProcess {
public:
  static llvm::Expected<WorkerProcess> start(const WorkerTask &Task,
                                             WorkerLimits Limits);
  /// Starts a fork server, which runs until it is stopped.
  static llvm::Expected<WorkerProcess> start(const SharedStart &Start,
                                             WorkerLimits Limits);

  /// Has this server start a worker once it is ready. Gives nothing if the
  /// request cannot be sent.
  std::optional<WorkerProcess> fork(llvm::StringRef Brief) const;
  /// Ends this server and its workers.
  void stop() const;

  int socket() const { return Socket; }
  /// What it held when it asked.
  uint64_t memoryMiB() const { return MemoryMiB; }

  /// Reads what has come. Returns false once the worker has ended.
  bool receive();
  /// To be called after each `receive`. Empty unless a question is now whole.
  std::string takeQuestion();
  void answer(llvm::StringRef Text) const;

  /// Its wait status, once it has ended. Nothing if its server has.
  std::optional<int> wait() const;
  /// Its result, or why it has none.
  llvm::Expected<std::string> result(int Status, WorkerLimits Limits);

private:
  WorkerProcess(pid_t Process, int Socket) : Process(Process), Socket(Socket) {}
  static llvm::Expected<WorkerProcess>
  start(llvm::function_ref<void(int Socket)> Main);

  pid_t Process;
  int Socket, ServerSocket = -1;
  std::string Received;
  bool HasBegun = false;
  uint64_t MemoryMiB = 0;
};

} // namespace cudalint

#endif
