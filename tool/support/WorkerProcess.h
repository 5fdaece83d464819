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

  int socket() const { return Socket; }
  /// What it held when it asked.
  uint64_t memoryMiB() const { return MemoryMiB; }

  /// Reads what has come. Returns false once the worker has ended.
  bool receive();
  /// To be called after each `receive`. Empty unless a question is now whole.
  std::string takeQuestion();
  void answer(llvm::StringRef Text) const;

  /// Its result, or why it has none.
  llvm::Expected<std::string> finish(WorkerLimits Limits);

private:
  WorkerProcess(pid_t Process, int Socket) : Process(Process), Socket(Socket) {}

  pid_t Process;
  int Socket;
  std::string Received;
  bool HasBegun = false;
  uint64_t MemoryMiB = 0;
};

} // namespace cudalint

#endif
