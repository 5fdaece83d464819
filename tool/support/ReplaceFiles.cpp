#include "tool/support/ReplaceFiles.h"
#include "tool/support/Draft.h"
#include "tool/support/InputFile.h"
#include "tool/support/Paths.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FileSystem.h"
#include <csignal>
#include <deque>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;

namespace cudalint {

/// A draft without a name holds a descriptor, and those are limited.
constexpr size_t MaxUnnamedDrafts = 200;

static std::string cannotWrite(StringRef File, std::error_code Why) {
  return "cannot write '" + displayPath(File) + "': " + Why.message();
}

Error changedSinceRead(StringRef File) {
  return createStringError("'" + displayPath(File) +
                           "' changed while it was being linted");
}

/// Puts all drafts in place, or none. Says what went wrong, if anything did.
static std::string commit(ArrayRef<FileChange> Changes,
                          std::deque<Draft> &Drafts) {
  // A name can need room on the disk, so all are made before the first rename.
  for (auto [Change, New] : zip_equal(Changes, Drafts))
    if (std::error_code Code = New.name())
      return cannotWrite(Change.File, Code);
  for (auto [Index, Change] : enumerate(Changes)) {
    std::error_code Code = Drafts[Index].replace();
    if (!Code)
      continue;
    std::string Problem = cannotWrite(Change.File, Code);
    for (const FileChange &Made : Changes.take_front(Index))
      if (Draft Old(Made.File); Made.IsNew
                                    ? bool(sys::fs::remove(Made.File))
                                    : Old.write(Made.Before) || Old.replace())
        Problem += "; '" + displayPath(Made.File) + "' stays fixed";
    return Problem;
  }
  return "";
}

/// Runs `Work` in a session of its own, which finishes even if this process and
/// its group are killed. Runs it here if no process can be started.
static std::string runToTheEnd(function_ref<std::string()> Work) {
  int Ends[2];
  if (pipe(Ends) != 0)
    return Work();
  pid_t Child = fork();
  if (Child == 0) {
    setsid();
    close(Ends[0]);
    std::string Answer = Work() + '\n';
    _exit(write(Ends[1], Answer.data(), Answer.size()) < 0);
  }
  close(Ends[1]);
  scope_exit Close([&] { close(Ends[0]); });
  if (Child < 0)
    return Work();
  SmallString<128> Answer;
  consumeError(sys::fs::readNativeFileToEOF(Ends[0], Answer));
  sys::RetryAfterSignal(-1, ::waitpid, Child, nullptr, 0);
  return Answer.empty() ? "writing was cut short; some files may be fixed"
                        : Answer.str().drop_back().str();
}

Error replaceFiles(ArrayRef<FileChange> Changes) {
  if (Changes.empty())
    return Error::success();
  // Passing `ulimit -f` is then an error like a full disk.
  std::signal(SIGXFSZ, SIG_IGN);
  sigset_t All, Before;
  sigfillset(&All);
  sigprocmask(SIG_BLOCK, &All, &Before);
  scope_exit Unblock([&] { sigprocmask(SIG_SETMASK, &Before, nullptr); });

  std::deque<Draft> Drafts;
  for (const FileChange &Change : Changes) {
    Draft &New = Drafts.emplace_back(Change.File);
    std::error_code Code =
        Change.IsNew ? New.writeNew(Change.After) : New.write(Change.After);
    if (!Code && Drafts.size() > MaxUnnamedDrafts)
      Code = New.name();
    if (Code)
      return createStringError(cannotWrite(Change.File, Code));
  }
  for (const FileChange &Change : Changes)
    if (Change.IsNew
            ? sys::fs::exists(Change.File)
            : expectedToOptional(readBytes(Change.File)) != Change.Before)
      return changedSinceRead(Change.File);

  std::string Problem = runToTheEnd([&] {
    scope_exit Discard([&] { Drafts.clear(); });
    return commit(Changes, Drafts);
  });
  return Problem.empty() ? Error::success() : createStringError(Problem);
}

} // namespace cudalint
