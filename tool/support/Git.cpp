#include "tool/support/Git.h"
#include "tool/support/Paths.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Program.h"
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

using namespace llvm;

namespace cudalint {

/// Gives git's output. `IfSilent` is the error for a failure that git does not
/// explain.
static Expected<std::string> git(StringRef WorkTree,
                                 ArrayRef<StringRef> Arguments,
                                 const Twine &IfSilent = "git failed") {
  const ErrorOr<std::string> Program = sys::findProgramByName("git");
  if (!Program)
    return createStringError("git is not in PATH");
  // Neither stream needs a disk, which may be full or read-only.
  int Output[2];
  if (pipe2(Output, O_CLOEXEC) != 0)
    return errorCodeToError(errnoAsErrorCode());
  const int Complaints = memfd_create("git", MFD_CLOEXEC);
  const scope_exit Close([&] {
    close(Output[0]);
    close(Complaints);
  });
  SmallVector<StringRef> Command = {*Program, "--no-optional-locks", "-C",
                                    WorkTree};
  append_range(Command, Arguments);
  const auto PathOf = [](int File) {
    return "/dev/fd/" + std::to_string(File);
  };
  const sys::ProcessInfo Child =
      sys::ExecuteNoWait(*Program, Command, std::nullopt,
                         {StringRef(), PathOf(Output[1]), PathOf(Complaints)});
  close(Output[1]);
  SmallString<0> Text;
  Error Unread = sys::fs::readNativeFileToEOF(Output[0], Text);
  const bool Succeeded = Child.Pid != sys::ProcessInfo::InvalidPid &&
                         sys::Wait(Child, std::nullopt).ReturnCode == 0;
  if (Unread)
    return Unread;
  if (Succeeded)
    return Text.str().str();
  Text.clear();
  consumeError(sys::fs::readNativeFileToEOF(Complaints, Text));
  return Text.empty() ? createStringError(IfSilent)
                      : createStringError("git says: " + Text.str().trim());
}

/// Adds the paths that a command lists, each ended by a null.
static Error addListed(std::vector<std::string> &Paths, StringRef WorkTree,
                       ArrayRef<StringRef> Arguments) {
  Expected<std::string> Names = git(WorkTree, Arguments);
  if (!Names)
    return Names.takeError();
  for (const StringRef Name : split(*Names, '\0'))
    if (!Name.empty())
      Paths.push_back(joinPath(WorkTree, Name.rtrim('/')));
  return Error::success();
}

static Expected<std::string> branchPoint(StringRef Revision,
                                         StringRef WorkTree) {
  const std::string Unknown = "git knows no such commit in '" +
                              displayPath(WorkTree) + "'; it may need fetching";
  if (Revision.starts_with("-") || Revision.starts_with("^") ||
      Revision.contains(".."))
    return createStringError("give one commit, branch or tag");
  Expected<std::string> Commit =
      git(WorkTree,
          {"rev-parse", "--verify", "--quiet", Revision.str() + "^{commit}"},
          Unknown);
  if (!Commit)
    return Commit.takeError();
  return git(WorkTree, {"merge-base", StringRef(*Commit).trim(), "HEAD"},
             "it has no ancestor in common with HEAD; a shallow clone needs "
             "'git fetch --unshallow'");
}

Expected<std::vector<std::string>> pathsChangedSince(StringRef Revision,
                                                     StringRef WorkTree) {
  if (!sys::fs::exists(joinPath(WorkTree, ".git")))
    return createStringError("'" + displayPath(WorkTree) +
                             "' is not part of a git repository");
  Expected<std::string> Base = branchPoint(Revision, WorkTree);
  if (!Base)
    return Base.takeError();
  const std::vector<StringRef> Listings[] = {
      {"diff", "--name-only", "-z", "--no-renames", StringRef(*Base).trim(),
       "--"},
      {"ls-files", "-z", "--others", "--exclude-standard"},
  };
  std::vector<std::string> Paths;
  for (const std::vector<StringRef> &Arguments : Listings)
    if (Error Failure = addListed(Paths, WorkTree, Arguments))
      return Failure;
  return Paths;
}

Expected<std::vector<std::string>> trackedPaths(StringRef WorkTree) {
  std::vector<std::string> Paths;
  if (Error Failure = addListed(Paths, WorkTree,
                                {"ls-files", "-z", "--recurse-submodules"}))
    return Failure;
  return Paths;
}

bool gitIgnores(StringRef File, StringRef WorkTree) {
  return !errorToBool(
      git(WorkTree, {"check-ignore", "--quiet", "--", File}).takeError());
}

} // namespace cudalint
