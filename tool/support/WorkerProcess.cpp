#include "tool/support/WorkerProcess.h"
#include "clang/Basic/Stack.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/raw_ostream.h"
#include "llvm/Support/thread.h"
#include <atomic>
#include <csignal>
#include <cstring>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>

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

/// What a worker sends first. Its question follows, and then its result.
struct Preamble {
  uint64_t QuestionBytes = 0, MemoryMiB = 0;
};

std::atomic<bool> IsWaiting;

uint64_t peakMiB() {
  rusage Usage{};
  getrusage(RUSAGE_SELF, &Usage);
  return Usage.ru_maxrss / 1024;
}

/// Returns false once the other end has no more to send.
bool readSome(int Socket, std::string &Into) {
  char Chunk[1 << 16];
  const ssize_t Size =
      sys::RetryAfterSignal(-1, ::read, Socket, &Chunk[0], sizeof(Chunk));
  if (Size > 0)
    Into.append(Chunk, Size);
  return Size > 0;
}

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
  for (std::chrono::milliseconds Spent{0};;
       Spent += IsWaiting ? std::chrono::milliseconds() : WatchInterval) {
    if (Limits.MemoryMiB && peakMiB() >= Limits.MemoryMiB)
      _exit(OverMemoryLimit);
    // Counting intervals leaves out the time for which a job was suspended.
    if (Limits.Time.count() && Spent >= Limits.Time)
      _exit(OverTimeLimit);
    std::this_thread::sleep_for(WatchInterval);
  }
}

[[noreturn]] void serve(int Socket, WorkerLimits Limits,
                        const WorkerTask &Task) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  std::set_new_handler([] { _exit(OutOfMemory); });
  install_bad_alloc_error_handler(
      [](void *, const char *, bool) { _exit(OutOfMemory); });
  unsigned Stack = stackBytes();
  llvm::thread Working(std::optional<unsigned>(Stack), [&] {
    catchStackOverflow(Stack);
    clang::noteBottomOfStack();
    raw_fd_ostream Out(Socket, /*shouldClose=*/false, /*unbuffered=*/true);
    bool HasBegun = false;
    const auto Begin = [&](StringRef Question) {
      const Preamble Sent{Question.size(), peakMiB()};
      if (!std::exchange(HasBegun, true))
        Out.write(reinterpret_cast<const char *>(&Sent), sizeof Sent)
            << Question;
    };
    const std::string Result = Task.Work([&](StringRef Question) {
      assert(!HasBegun && !Question.empty());
      IsWaiting = true;
      Begin(Question);
      std::string Answer;
      while (readSome(Socket, Answer))
        ;
      IsWaiting = false;
      return Answer;
    });
    Begin("");
    Out << Result;
    // The parent's buffers and exit handlers are not this process's to run.
    _exit(Out.has_error() ? 1 : 0);
  });
  watch(Limits);
}

Error cannotStart(int Code) {
  return createStringError("cannot start a worker: " + sys::StrError(Code));
}

} // namespace

Expected<WorkerProcess> WorkerProcess::start(const WorkerTask &Task,
                                             WorkerLimits Limits) {
  int Ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, Ends) != 0)
    return cannotStart(errno);
  pid_t Process = fork();
  int Code = errno;
  if (Process == 0) {
    close(Ends[0]);
    serve(Ends[1], Limits, Task);
  }
  close(Ends[1]);
  if (Process < 0) {
    close(Ends[0]);
    return cannotStart(Code);
  }
  return WorkerProcess(Process, Ends[0]);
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
  // A worker that has died is no reason for a signal: `finish` tells of it.
  for (ssize_t Sent = 0; Sent >= 0 && !(Text = Text.drop_front(Sent)).empty();)
    Sent = sys::RetryAfterSignal(-1, ::send, Socket, Text.data(), Text.size(),
                                 MSG_NOSIGNAL);
  shutdown(Socket, SHUT_WR);
}

Expected<std::string> WorkerProcess::finish(WorkerLimits Limits) {
  close(Socket);
  int Status = 0;
  sys::RetryAfterSignal(-1, ::waitpid, Process, &Status, 0);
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
