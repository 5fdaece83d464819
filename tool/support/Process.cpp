#include "tool/support/Process.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Program.h"
#include <csignal>
#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>
#include <unistd.h>

using namespace llvm;

namespace cudalint {

/// Reads to the end, or up to a silence of that length, which kills `Writer`.
static std::string drain(int Pipe, int Milliseconds, pid_t Writer) {
  std::string Text;
  pollfd Ready{Pipe, POLLIN, 0};
  while (sys::RetryAfterSignal(-1, ::poll, &Ready, 1, Milliseconds) > 0) {
    char Chunk[1 << 16];
    const ssize_t Size = read(Pipe, Chunk, sizeof(Chunk));
    if (Size <= 0)
      return Text;
    Text.append(Chunk, Size);
  }
  kill(Writer, SIGKILL);
  return Text;
}

Expected<ProgramResult> runProgram(ArrayRef<std::string> Command,
                                   ProgramOptions Options) {
  const ErrorOr<std::string> Program = sys::findProgramByName(Command.front());
  if (!Program)
    return createStringError(Command.front() + " is not in PATH");
  int Output[2];
  if (pipe2(Output, O_CLOEXEC) != 0)
    return errorCodeToError(errnoAsErrorCode());
  const int Errors = memfd_create("errors", MFD_CLOEXEC);
  const scope_exit Close([&] {
    close(Output[0]);
    close(Errors);
  });
  const std::string OutputPath = "/dev/fd/" + std::to_string(Output[1]);
  const std::string ErrorsPath = "/dev/fd/" + std::to_string(Errors);
  std::optional<StringRef> Streams[] = {"", OutputPath, ErrorsPath};
  if (Options.ShowsErrors)
    Streams[STDERR_FILENO].reset();
  SmallVector<StringRef> Arguments = {*Program};
  append_range(Arguments, Command.drop_front());

  std::string Ending;
  const sys::ProcessInfo Child = sys::ExecuteNoWait(
      *Program, Arguments, std::nullopt, Streams, /*MemoryLimit=*/0, &Ending);
  close(Output[1]);
  if (Child.Pid == sys::ProcessInfo::InvalidPid)
    return createStringError("cannot run '" + *Program + "': " + Ending);
  ProgramResult Result;
  Result.Output = drain(Output[0], Options.PatienceMilliseconds, Child.Pid);
  Result.Succeeded = sys::Wait(Child, std::nullopt, &Ending).ReturnCode == 0;
  SmallString<0> Written;
  consumeError(sys::fs::readNativeFileToEOF(Errors, Written));
  Result.Errors = (Written + Ending).str();
  return Result;
}

std::string outputOf(const std::vector<std::string> &Command) {
  if (Command.front().empty())
    return "";
  const std::optional<ProgramResult> Run =
      expectedToOptional(runProgram(Command, {.PatienceMilliseconds = 20'000}));
  return Run ? Run->Output + Run->Errors : "";
}

} // namespace cudalint
