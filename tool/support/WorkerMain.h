// The worker's end of a `WorkerProcess`, and what passes between the two.

#ifndef CUDALINT_TOOL_SUPPORT_WORKERMAIN_H
#define CUDALINT_TOOL_SUPPORT_WORKERMAIN_H

#include "tool/support/Workers.h"
#include <array>

namespace cudalint::worker {

/// Exit statuses that no library uses.
enum Ending : uint8_t {
  OverTimeLimit = 90,
  OverMemoryLimit,
  OutOfMemory,
  OutOfStack,
};

/// What a worker sends first. Its question follows, and then its result.
struct Preamble {
  uint64_t QuestionBytes = 0, MemoryMiB = 0;
};

/// What a parent asks of a fork server. With files, it is to start a worker.
/// Without, it is to send the wait status of that worker.
struct ForkRequest {
  int Worker = 0;
  /// The worker's socket, and a file that holds its brief.
  std::optional<std::array<int, 2>> Files;

  bool send(int Socket) const;
  static std::optional<ForkRequest> receive(int Socket);
};

unsigned stackBytes();

/// Returns false once the other end has no more to send.
bool readSome(int Socket, std::string &Into);

/// Makes a newly forked process a worker that does one task.
[[noreturn]] void serve(int Socket, WorkerLimits Limits, WorkerTask::Job Work);

/// Makes it a fork server.
[[noreturn]] void serveForks(int Socket, WorkerLimits Limits,
                             const SharedStart &Start);

} // namespace cudalint::worker

#endif
