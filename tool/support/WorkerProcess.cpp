#include "tool/support/WorkerProcess.h"
#include "tool/support/WorkerMain.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/Errno.h"
#include <csignal>
#include <cstring>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;
using namespace cudalint::worker;

namespace cudalint {

static Error cannotStart(int Code) {
  return createStringError("cannot start a worker: " + sys::StrError(Code));
}

Expected<WorkerProcess> WorkerProcess::start(function_ref<void(int)> Main) {
  int Ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, Ends) != 0)
    return cannotStart(errno);
  pid_t Process = ::fork();
  int Code = errno;
  if (Process == 0) {
    close(Ends[0]);
    Main(Ends[1]);
  }
  close(Ends[1]);
  if (Process < 0) {
    close(Ends[0]);
    return cannotStart(Code);
  }
  return WorkerProcess(Process, Ends[0]);
}

Expected<WorkerProcess> WorkerProcess::start(const WorkerTask &Task,
                                             WorkerLimits Limits) {
  return start([&](int Socket) { serve(Socket, Limits, Task.Work); });
}

Expected<WorkerProcess> WorkerProcess::start(const SharedStart &Start,
                                             WorkerLimits Limits) {
  return start([&](int Socket) { serveForks(Socket, Limits, Start); });
}

std::optional<WorkerProcess> WorkerProcess::fork(StringRef Brief) const {
  // A socket would hold up the parent until the server is ready to read.
  const int File = memfd_create("brief", MFD_CLOEXEC);
  const scope_exit Close([&] { close(File); });
  int Ends[2];
  if (write(File, Brief.data(), Brief.size()) != std::ssize(Brief) ||
      socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, Ends) != 0)
    return std::nullopt;
  const bool IsSent = ForkRequest{Ends[0], {{Ends[1], File}}}.send(Socket);
  close(Ends[1]);
  if (!IsSent) {
    close(Ends[0]);
    return std::nullopt;
  }
  WorkerProcess Fork(/*Process=*/-1, Ends[0]);
  Fork.ServerSocket = Socket;
  return Fork;
}

bool WorkerProcess::receive() { return readSome(Socket, Received); }

std::string WorkerProcess::takeQuestion() {
  Preamble Sent;
  if (HasBegun || Received.size() < sizeof Sent)
    return "";
  std::memcpy(&Sent, Received.data(), sizeof Sent);
  if (Received.size() < sizeof Sent + Sent.QuestionBytes)
    return "";
  HasBegun = true;
  MemoryMiB = Sent.MemoryMiB;
  std::string Question = Received.substr(sizeof Sent, Sent.QuestionBytes);
  Received.erase(0, sizeof Sent + Sent.QuestionBytes);
  return Question;
}

void WorkerProcess::answer(StringRef Text) const {
  // A worker that has died is no reason for a signal: `result` tells of it.
  for (ssize_t Sent = 0; Sent >= 0 && !(Text = Text.drop_front(Sent)).empty();)
    Sent = sys::RetryAfterSignal(-1, ::send, Socket, Text.data(), Text.size(),
                                 MSG_NOSIGNAL);
  shutdown(Socket, SHUT_WR);
}

std::optional<int> WorkerProcess::wait() const {
  close(Socket);
  int Status = 0;
  if (ServerSocket < 0)
    sys::RetryAfterSignal(-1, ::waitpid, Process, &Status, 0);
  else if (!ForkRequest{.Worker = Socket}.send(ServerSocket) ||
           sys::RetryAfterSignal(-1, ::recv, ServerSocket, &Status,
                                 sizeof Status, MSG_WAITALL) != sizeof Status)
    return std::nullopt;
  return Status;
}

void WorkerProcess::stop() const {
  kill(Process, SIGKILL);
  wait();
}

Expected<std::string> WorkerProcess::result(int Status, WorkerLimits Limits) {
  if (WIFSIGNALED(Status) && WTERMSIG(Status) == SIGKILL)
    return createStringError(
        "the worker was killed, perhaps for lack of memory; try a lower -j");
  if (WIFSIGNALED(Status))
    return createStringError(Twine("the worker crashed (") +
                             strsignal(WTERMSIG(Status)) + ")");
  switch (WEXITSTATUS(Status)) {
  case 0:
    return std::move(Received);
  case OverTimeLimit:
    return createStringError("it took more than " + Twine(Limits.Time.count()) +
                             " s; raise --time-limit");
  case OverMemoryLimit:
    return createStringError("it took more than " + Twine(Limits.MemoryMiB) +
                             " MiB of memory; raise --memory-limit");
  case OutOfMemory:
    return createStringError("it needs more memory than the system allows");
  case OutOfStack:
    return createStringError("its code nests too deeply for a stack of " +
                             Twine(stackBytes() >> 20) + " MiB");
  default:
    return createStringError("the worker exited with status " +
                             Twine(WEXITSTATUS(Status)));
  }
}

} // namespace cudalint
