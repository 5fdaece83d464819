#include "tool/support/Git.h"
#include "tool/support/Paths.h"
#include "tool/support/Process.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace cudalint {

/// Gives git's output. `IfSilent` is the error for a failure that git does not
/// explain.
static Expected<std::string> git(StringRef WorkTree,
                                 ArrayRef<StringRef> Arguments,
                                 const Twine &IfSilent = "git failed") {
  std::vector<std::string> Command = {"git", "--no-optional-locks", "-C",
                                      WorkTree.str()};
  for (const StringRef Argument : Arguments)
    Command.push_back(Argument.str());
  Expected<ProgramResult> Run = runProgram(Command);
  if (!Run)
    return Run.takeError();
  if (Run->Succeeded)
    return std::move(Run->Output);
  return Run->Errors.empty()
             ? createStringError(IfSilent)
             : createStringError("git says: " + StringRef(Run->Errors).trim());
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
