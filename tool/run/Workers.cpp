#include "tool/run/Workers.h"
#include "clang/Basic/Stack.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/raw_ostream.h"
#include "llvm/Support/thread.h"
#include <csignal>
#include <cstring>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>
#include <vector>

using namespace llvm;

namespace cudalint {
namespace {

/// Clang and the analysis recurse as deeply as expressions nest.
constexpr unsigned StackBytes = 512U << 20;

struct Worker {
  size_t Task;
  pid_t Process;
  int Pipe;
  std::string Output;
};

[[noreturn]] void serve(int Pipe, std::chrono::seconds TimeLimit,
                        function_ref<std::string()> Work) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  std::signal(SIGALRM, SIG_DFL);
  alarm(TimeLimit.count());
  std::string Output;
  llvm::thread(std::optional(StackBytes), [&] {
    clang::noteBottomOfStack();
    Output = Work();
  }).join();
  alarm(0);
  raw_fd_ostream Out(Pipe, /*shouldClose=*/false, /*unbuffered=*/true);
  Out << Output;
  // The parent's buffers and exit handlers are not this process's to run.
  _exit(Out.has_error() ? 1 : 0);
}

Error cannotStart(int Code) {
  return createStringError("cannot start a worker: " + sys::StrError(Code));
}

Expected<Worker> start(size_t Task, std::chrono::seconds TimeLimit,
                       function_ref<std::string(size_t)> Work) {
  int Ends[2];
  if (pipe(Ends) != 0)
    return cannotStart(errno);
  pid_t Process = fork();
  int Code = errno;
  if (Process == 0) {
    close(Ends[0]);
    serve(Ends[1], TimeLimit, [&] { return Work(Task); });
  }
  close(Ends[1]);
  if (Process < 0) {
    close(Ends[0]);
    return cannotStart(Code);
  }
  return Worker{Task, Process, Ends[0], {}};
}

/// Returns false once the worker has closed its end.
bool readSome(Worker &W) {
  char Chunk[1 << 16];
  ssize_t Size =
      sys::RetryAfterSignal(-1, ::read, W.Pipe, &Chunk[0], sizeof(Chunk));
  if (Size > 0)
    W.Output.append(Chunk, Size);
  return Size > 0;
}

Expected<std::string> finish(Worker &W, std::chrono::seconds TimeLimit) {
  close(W.Pipe);
  int Status = 0;
  sys::RetryAfterSignal(-1, ::waitpid, W.Process, &Status, 0);
  if (WIFSIGNALED(Status) && WTERMSIG(Status) == SIGALRM)
    return createStringError("it took more than " + Twine(TimeLimit.count()) +
                             " s; raise --time-limit");
  if (WIFSIGNALED(Status))
    return createStringError(Twine("the worker crashed (") +
                             strsignal(WTERMSIG(Status)) + ")");
  if (WEXITSTATUS(Status) != 0)
    return createStringError("the worker exited with status " +
                             Twine(WEXITSTATUS(Status)));
  return std::move(W.Output);
}

} // namespace

void runInWorkers(size_t Count, unsigned Jobs, std::chrono::seconds TimeLimit,
                  function_ref<std::string(size_t)> Work,
                  function_ref<void(size_t, Expected<std::string>)> Done) {
  std::vector<Worker> Running;
  for (size_t Next = 0; Next < Count || !Running.empty();) {
    if (Next < Count && Running.size() < Jobs) {
      if (Expected<Worker> New = start(Next, TimeLimit, Work))
        Running.push_back(std::move(*New));
      else
        Done(Next, New.takeError());
      ++Next;
      continue;
    }
    std::vector<pollfd> Pipes;
    for (const Worker &W : Running)
      Pipes.push_back({W.Pipe, POLLIN, 0});
    poll(Pipes.data(), Pipes.size(), /*timeout=*/-1);
    for (size_t I = Running.size(); I-- > 0;) {
      if (!Pipes[I].revents || readSome(Running[I]))
        continue;
      Done(Running[I].Task, finish(Running[I], TimeLimit));
      Running.erase(Running.begin() + I);
    }
  }
}

} // namespace cudalint
