#include "tool/support/WorkerMain.h"
#include "clang/Basic/Stack.h"
#include "llvm/Support/Alignment.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/raw_ostream.h"
#include "llvm/Support/thread.h"
#include <atomic>
#include <csignal>
#include <cstring>
#include <malloc.h>
#include <map>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>

using namespace llvm;

namespace cudalint::worker {
namespace {

/// Clang and the analysis recurse as deeply as expressions nest.
constexpr unsigned MaxStackBytes = 512U << 20;

constexpr std::chrono::milliseconds WatchInterval{20};

std::atomic<bool> IsWaiting;

uint64_t peakMiB() {
  rusage Usage{};
  getrusage(RUSAGE_SELF, &Usage);
  return Usage.ru_maxrss / 1024;
}

/// Where the worker's stack begins, and how far it may grow.
uintptr_t StackTop, StackSize;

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

/// A worker is short-lived, so it gains from a heap that grows in a few large
/// steps, on huge pages, and never shrinks.
void reserveHeap(unsigned Bytes) {
  constexpr int LargestOnHeap = 32 << 20;
  mallopt(M_ARENA_MAX, 1);
  mallopt(M_MMAP_THRESHOLD, LargestOnHeap);
  mallopt(M_TRIM_THRESHOLD, INT_MAX);
  mallopt(M_TOP_PAD, int(Bytes));
  const uintptr_t Start = alignAddr(sbrk(0), Align(getpagesize()));
  operator delete(operator new(LargestOnHeap / 2));
  if (const auto End = reinterpret_cast<uintptr_t>(sbrk(0)); End > Start)
    syscall(SYS_madvise, Start, End - Start, MADV_HUGEPAGE);
}

/// Runs `Work`, which ends the process, on a large stack.
[[noreturn]] void runWithin(WorkerLimits Limits, function_ref<void()> Work) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  std::set_new_handler([] { _exit(OutOfMemory); });
  install_bad_alloc_error_handler(
      [](void *, const char *, bool) { _exit(OutOfMemory); });
  unsigned Stack = stackBytes();
  reserveHeap(Stack / 2);
  llvm::thread Working(std::optional<unsigned>(Stack), [&] {
    catchStackOverflow(Stack);
    clang::noteBottomOfStack();
    Work();
  });
  watch(Limits);
}

[[noreturn]] void report(int Socket, WorkerTask::Job Work) {
  raw_fd_ostream Out(Socket, /*shouldClose=*/false, /*unbuffered=*/true);
  bool HasBegun = false;
  const auto Begin = [&](StringRef Question) {
    const Preamble Sent{Question.size(), peakMiB()};
    if (!std::exchange(HasBegun, true))
      Out.write(reinterpret_cast<const char *>(&Sent), sizeof Sent) << Question;
  };
  const std::string Result = Work([&](StringRef Question) {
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
}

/// Of a server's threads, a fork has only the one with the large stack.
[[noreturn]] void serveAsFork(int Socket, int BriefFile, WorkerLimits Limits,
                              SharedStart::Rest Work) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  IsWaiting = false;
  std::thread(watch, Limits).detach();
  std::string Brief;
  lseek(BriefFile, 0, SEEK_SET);
  while (readSome(BriefFile, Brief))
    ;
  report(Socket, [&](AskParent Ask) { return Work(Brief, Ask); });
}

/// A message of one number, with room for two files.
struct Envelope : msghdr {
  static constexpr size_t FileBytes = 2 * sizeof(int);

  explicit Envelope(int &Number) : msghdr(), Body{&Number, sizeof Number} {
    msg_iov = &Body;
    msg_iovlen = 1;
    msg_control = Room.data();
    msg_controllen = Room.size();
  }

  iovec Body;
  alignas(cmsghdr) std::array<char, CMSG_SPACE(FileBytes)> Room = {};
};

} // namespace

bool ForkRequest::send(int Socket) const {
  int Number = Worker;
  Envelope Message(Number);
  if (Files) {
    cmsghdr *Header = CMSG_FIRSTHDR(&Message);
    Header->cmsg_len = CMSG_LEN(Envelope::FileBytes);
    Header->cmsg_level = SOL_SOCKET;
    Header->cmsg_type = SCM_RIGHTS;
    std::memcpy(CMSG_DATA(Header), Files->data(), Envelope::FileBytes);
  } else {
    Message.msg_controllen = 0;
  }
  return sys::RetryAfterSignal(-1, ::sendmsg, Socket, &Message, MSG_NOSIGNAL) >
         0;
}

std::optional<ForkRequest> ForkRequest::receive(int Socket) {
  ForkRequest Request;
  Envelope Message(Request.Worker);
  if (sys::RetryAfterSignal(-1, ::recvmsg, Socket, &Message, 0) <= 0 ||
      (Message.msg_flags & MSG_CTRUNC))
    return std::nullopt;
  if (cmsghdr *Header = CMSG_FIRSTHDR(&Message))
    std::memcpy(Request.Files.emplace().data(), CMSG_DATA(Header),
                Envelope::FileBytes);
  return Request;
}

unsigned stackBytes() {
  // Under `ulimit -v`, most of the address space is left for the heap.
  rlimit Space{};
  getrlimit(RLIMIT_AS, &Space);
  return std::min<rlim_t>(MaxStackBytes, Space.rlim_cur / 8);
}

bool readSome(int Socket, std::string &Into) {
  char Chunk[1 << 16];
  const ssize_t Size =
      sys::RetryAfterSignal(-1, ::read, Socket, &Chunk[0], sizeof(Chunk));
  if (Size > 0)
    Into.append(Chunk, Size);
  return Size > 0;
}

void serve(int Socket, WorkerLimits Limits, WorkerTask::Job Work) {
  runWithin(Limits, [&] { report(Socket, Work); });
}

void serveForks(int Socket, WorkerLimits Limits, const SharedStart &Start) {
  const auto Serve = [&](SharedStart::Rest Work) {
    IsWaiting = true;
    std::map<int, pid_t> Forks;
    while (const auto Request = ForkRequest::receive(Socket)) {
      pid_t &Fork = Forks[Request->Worker];
      if (!Request->Files) {
        int Status = 0;
        sys::RetryAfterSignal(-1, ::waitpid, Fork, &Status, 0);
        ::send(Socket, &Status, sizeof Status, MSG_NOSIGNAL);
        continue;
      }
      const auto [Own, Brief] = *Request->Files;
      Fork = fork();
      if (Fork < 0)
        break;
      if (Fork == 0) {
        close(Socket);
        serveAsFork(Own, Brief, Limits, Work);
      }
      close(Own);
      close(Brief);
    }
    _exit(0);
  };
  runWithin(Limits, [&] {
    Start.Prepare(Serve);
    _exit(0);
  });
}

} // namespace cudalint::worker
