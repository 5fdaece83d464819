#include "tool/support/Workers.h"
#include "clang/Basic/Stack.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/raw_ostream.h"
#include "llvm/Support/thread.h"
#include <csignal>
#include <cstring>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>
#include <vector>

using namespace llvm;

namespace cudalint {
namespace {

/// Clang and the analysis recurse as deeply as expressions nest.
constexpr unsigned MaxStackBytes = 512U << 20;

constexpr std::chrono::milliseconds WatchInterval{20};

/// Exit statuses that no library uses.
enum Ending : uint8_t {
  OverTimeLimit = 90,
  OverMemoryLimit,
  OutOfMemory,
  OutOfStack,
};

struct Worker {
  size_t Task;
  pid_t Process;
  int Pipe;
  std::string Output;
};

/// Where the worker's stack begins, and how far it may grow.
uintptr_t StackTop, StackSize;

unsigned stackBytes() {
  // Under `ulimit -v`, most of the address space is left for the heap.
  rlimit Space{};
  getrlimit(RLIMIT_AS, &Space);
  return std::min<rlim_t>(MaxStackBytes, Space.rlim_cur / 8);
}

/// Tells an overflow of this thread's stack from other crashes.
void catchStackOverflow(unsigned Bytes) {
  static char Spare[1 << 16];
  StackTop = reinterpret_cast<uintptr_t>(__builtin_frame_address(0));
  StackSize = Bytes;
  stack_t Alternate{.ss_sp = Spare, .ss_size = sizeof(Spare)};
  sigaltstack(&Alternate, nullptr);
  static struct sigaction Previous;
  struct sigaction Action{};
  Action.sa_flags = SA_SIGINFO | SA_ONSTACK;
  Action.sa_sigaction = [](int, siginfo_t *Fault, void *) {
    constexpr uintptr_t Slack = 1 << 20;
    uintptr_t Depth = StackTop - reinterpret_cast<uintptr_t>(Fault->si_addr);
    if (Depth + Slack - StackSize < 2 * Slack)
      _exit(OutOfStack);
    // The instruction faults again, and is then handled as before.
    sigaction(SIGSEGV, &Previous, nullptr);
    if (Fault->si_code <= 0)
      raise(SIGSEGV);
  };
  sigaction(SIGSEGV, &Action, &Previous);
}

/// Ends the process when it passes a limit.
[[noreturn]] void watch(WorkerLimits Limits) {
  for (std::chrono::milliseconds Spent{0};; Spent += WatchInterval) {
    rusage Usage{};
    getrusage(RUSAGE_SELF, &Usage);
    if (Limits.MemoryMiB && Usage.ru_maxrss / 1024 >= Limits.MemoryMiB)
      _exit(OverMemoryLimit);
    // Counting intervals leaves out the time for which a job was suspended.
    if (Limits.Time.count() && Spent >= Limits.Time)
      _exit(OverTimeLimit);
    std::this_thread::sleep_for(WatchInterval);
  }
}

[[noreturn]] void serve(int Pipe, WorkerLimits Limits,
                        function_ref<std::string()> Work) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  std::set_new_handler([] { _exit(OutOfMemory); });
  install_bad_alloc_error_handler(
      [](void *, const char *, bool) { _exit(OutOfMemory); });
  unsigned Stack = stackBytes();
  llvm::thread Working(std::optional<unsigned>(Stack), [&] {
    catchStackOverflow(Stack);
    clang::noteBottomOfStack();
    raw_fd_ostream Out(Pipe, /*shouldClose=*/false, /*unbuffered=*/true);
    Out << Work();
    // The parent's buffers and exit handlers are not this process's to run.
    _exit(Out.has_error() ? 1 : 0);
  });
  watch(Limits);
}

Error cannotStart(int Code) {
  return createStringError("cannot start a worker: " + sys::StrError(Code));
}

Expected<Worker> start(size_t Task, WorkerLimits Limits,
                       function_ref<std::string(size_t)> Work) {
  int Ends[2];
  if (pipe(Ends) != 0)
    return cannotStart(errno);
  pid_t Process = fork();
  int Code = errno;
  if (Process == 0) {
    close(Ends[0]);
    serve(Ends[1], Limits, [&] { return Work(Task); });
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

Expected<std::string> finish(Worker &W, WorkerLimits Limits) {
  close(W.Pipe);
  int Status = 0;
  sys::RetryAfterSignal(-1, ::waitpid, W.Process, &Status, 0);
  if (WIFSIGNALED(Status) && WTERMSIG(Status) == SIGKILL)
    return createStringError(
        "the worker was killed, perhaps for lack of memory; try a lower -j");
  if (WIFSIGNALED(Status))
    return createStringError(Twine("the worker crashed (") +
                             strsignal(WTERMSIG(Status)) + ")");
  switch (WEXITSTATUS(Status)) {
  case 0:
    return std::move(W.Output);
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

} // namespace

void runInWorkers(size_t Count, unsigned Jobs, WorkerLimits Limits,
                  function_ref<std::string(size_t)> Work,
                  function_ref<void(size_t, Expected<std::string>)> Done) {
  // A parent that ignores this signal would leave no statuses to wait for.
  std::signal(SIGCHLD, SIG_DFL);
  std::vector<Worker> Running;
  for (size_t Next = 0; Next < Count || !Running.empty();) {
    if (Next < Count && Running.size() < Jobs) {
      if (Expected<Worker> New = start(Next, Limits, Work))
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
      Done(Running[I].Task, finish(Running[I], Limits));
      Running.erase(Running.begin() + I);
    }
  }
}

} // namespace cudalint
