#include "tool/load/SourceTree.h"
#include "tool/support/Git.h"
#include "tool/support/InputFile.h"
#include "tool/support/Paths.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <deque>

using namespace llvm;
using sys::path::parent_path;

namespace cudalint {

/// Bounds the search for headers when the project root is, say, a home folder.
constexpr size_t MaxProjectEntries = 200'000;

SourceTree::SourceTree(ArrayRef<std::string> Excludes) {
  for (StringRef Pattern : Excludes) {
    // Shells complete paths as `./dir`, and scripts pass absolute ones.
    if (Pattern.starts_with("./"))
      Excluded.add(Pattern.drop_front());
    else if (Pattern.starts_with("/") && sys::fs::exists(Pattern))
      Excluded.add("/" + displayPath(canonicalPath(Pattern)));
    else
      Excluded.add(Pattern);
  }
}

std::string SourceTree::repositoryOf(StringRef Directory) {
  if (Directory.empty())
    return "";
  if (auto Known = RepositoryAt.find(Directory); Known != RepositoryAt.end())
    return Known->second;
  std::string Found = sys::fs::exists(joinPath(Directory, ".git"))
                          ? Directory.str()
                          : repositoryOf(parent_path(Directory));
  return RepositoryAt[Directory] = Found;
}

const StringSet<> &SourceTree::trackedIn(StringRef Repository) {
  auto [It, IsNew] = Tracked.try_emplace(Repository);
  // In a submodule or a linked work tree, `.git` is a file.
  if (!IsNew || Repository.empty() ||
      !(sys::fs::is_regular_file(joinPath(Repository, ".git")) ||
        sys::fs::exists(joinPath(Repository, ".git/index"))))
    return It->second;
  std::vector<std::string> Paths;
  if (Error Failure = trackedPaths(Repository).moveInto(Paths))
    Notices.emplace(Repository,
                    "ignored and hidden files are left out even if git tracks "
                    "them, as " +
                        toString(std::move(Failure)));
  for (StringRef Path : Paths)
    while (Path != Repository && It->second.insert(Path).second)
      Path = parent_path(Path);
  return It->second;
}

bool SourceTree::isTracked(StringRef Path) {
  return trackedIn(repositoryOf(parent_path(Path))).contains(Path);
}

const IgnorePatterns &SourceTree::patternsIn(StringRef Directory) {
  auto [It, IsNew] = Patterns.try_emplace(Directory);
  if (IsNew)
    for (StringRef Name : {".git/info/exclude", ".gitignore"})
      if (auto Text = expectedToOptional(readText(joinPath(Directory, Name))))
        It->second.add(*Text);
  return It->second;
}

bool SourceTree::isIgnored(StringRef Path, bool IsDirectory, StringRef Top) {
  for (StringRef Directory = parent_path(Path);
       !Directory.empty() && isUnder(Directory, Top);
       Directory = parent_path(Directory))
    if (std::optional<bool> Verdict = patternsIn(Directory).match(
            relativeTo(Path, Directory), IsDirectory))
      return *Verdict;
  return false;
}

bool SourceTree::isInIgnoredPart(StringRef Path, bool IsDirectory,
                                 StringRef Root) {
  for (StringRef Part = Path; Part != Root && isUnder(Part, Root);
       Part = parent_path(Part))
    if (isIgnored(Part, std::exchange(IsDirectory, true), Root))
      return !isTracked(Path);
  return false;
}

bool SourceTree::isExcluded(StringRef Path, bool IsDirectory) {
  if (Settings.of(Path).excludes(Path, IsDirectory))
    return true;
  // A pattern may be relative to the working directory or to a named folder.
  std::vector<std::string> Spellings = {displayPath(Path)};
  for (const std::string &Directory : NamedDirectories)
    if (isUnder(Path, Directory))
      Spellings.push_back(relativeTo(Path, Directory).str());
  for (StringRef Whole : Spellings)
    for (StringRef Part = Whole; !Part.empty() && Part != "." && Part != "/";
         Part = parent_path(Part))
      if (Excluded.match(Part, IsDirectory || Part != Whole).value_or(false))
        return true;
  return false;
}

std::string SourceTree::projectRoot(StringRef File) {
  StringRef Directory = parent_path(File);
  auto [It, IsNew] = Roots.try_emplace(Directory);
  if (!IsNew)
    return It->second;

  // What a repository ignores, such as a scratch folder, is no part of it.
  auto Holds = [&](StringRef Root) {
    return !Root.empty() && isUnder(Directory, Root) &&
           !isInIgnoredPart(Directory, /*IsDirectory=*/true, Root);
  };
  std::vector<std::string> Candidates = {repositoryOf(Directory),
                                         canonicalPath(".")};
  append_range(Candidates, NamedDirectories);
  auto Root = find_if(Candidates, Holds);
  return It->second = Root != Candidates.end() ? *Root : Directory.str();
}

void SourceTree::addTracked(StringRef Repository, StringRef Start,
                            bool ForSelection, std::set<std::string> &Files) {
  for (StringRef Path : trackedIn(Repository).keys())
    if (isUnder(Path, Start) && !Files.contains(Path.str()) &&
        !(ForSelection && isExcluded(Path, /*IsDirectory=*/false)) &&
        sys::fs::is_regular_file(Path))
      Files.insert(Path.str());
}

std::vector<std::string> SourceTree::walk(StringRef Start, bool ForSelection) {
  std::set<std::string> Files, Repositories = {repositoryOf(Start)};
  std::string Top = projectRoot(joinPath(Start, "file"));
  std::deque<std::string> Pending = {Start.str()};
  size_t Entries = 0;
  for (; !Pending.empty() && (ForSelection || Entries < MaxProjectEntries);
       Pending.pop_front()) {
    std::error_code Code;
    for (sys::fs::directory_iterator It(Pending.front(), Code, false), End;
         !Code && It != End; It.increment(Code), ++Entries) {
      const std::string &Path = It->path();
      sys::fs::file_type Type = It->type();
      if (Type == sys::fs::file_type::type_unknown)
        Type = sys::fs::get_file_type(Path, /*Follow=*/false);
      bool IsDirectory = Type == sys::fs::file_type::directory_file;
      if (ForSelection && sys::path::filename(Path) == ".git")
        Repositories.insert(Pending.front());
      if (sys::path::filename(Path).starts_with(".") ||
          isIgnored(Path, IsDirectory, Top) ||
          (ForSelection && isExcluded(Path, IsDirectory)))
        continue;
      // Links to folders are not followed, so the walk cannot loop.
      if (IsDirectory)
        Pending.push_back(Path);
      else if (Type == sys::fs::file_type::regular_file ||
               sys::fs::is_regular_file(Path))
        Files.insert(Path);
    }
    if (Code && ForSelection)
      Unlisted[Pending.front()] = "cannot read the folder: " + Code.message();
  }
  if (!Pending.empty())
    CutShort.insert(Start.str());
  for (const std::string &Repository : Repositories)
    addTracked(Repository, Start, ForSelection, Files);
  return {Files.begin(), Files.end()};
}

Error SourceTree::select(StringRef Path) {
  sys::fs::file_status Status;
  if (std::error_code Code = sys::fs::status(Path, Status))
    return createFileError(Path, Code);
  std::string Canonical = canonicalPath(Path);
  if (sys::fs::is_regular_file(Status)) {
    if (!isExcluded(Canonical, /*IsDirectory=*/false)) {
      Named.insert(Canonical);
      Selected.insert(Canonical);
    }
    return Error::success();
  }
  if (!sys::fs::is_directory(Status))
    return createStringError("'" + Path + "' is neither a file nor a folder");

  NamedDirectories.insert(Canonical);
  Roots.clear();
  for (const std::string &File : walk(Canonical, /*ForSelection=*/true))
    if (kindOf(File) != FileKind::Other ||
        (isTracked(File) && looksLikeCuda(File)))
      Selected.insert(canonicalPath(File));
  return Error::success();
}

void SourceTree::selectBuilt(const std::string &File) {
  if (any_of(NamedDirectories,
             [&](StringRef Directory) { return isUnder(File, Directory); }) &&
      !isExcluded(File, /*IsDirectory=*/false) &&
      sys::fs::is_regular_file(File)) {
    Selected.insert(File);
    Built.insert(File);
  }
}

bool SourceTree::isReported(const std::string &File) {
  if (Selected.contains(File) || Built.contains(File))
    return true;
  if (isExcluded(File, /*IsDirectory=*/false))
    return false;
  return none_of(NamedDirectories, [&](const std::string &Directory) {
    return isInIgnoredPart(File, /*IsDirectory=*/false,
                           projectRoot(joinPath(Directory, "file")));
  });
}

StringRef SourceTree::judgeEdit(const std::string &File) {
  if (Named.contains(File))
    return "";
  if (isExcluded(File, /*IsDirectory=*/false))
    return "is excluded";
  std::set<std::string> Projects;
  for (const std::string &Path : Named)
    Projects.insert(projectRoot(Path));
  for (const std::string &Directory : NamedDirectories)
    Projects.insert(projectRoot(joinPath(Directory, "file")));
  const auto Root = find_if(reverse(Projects), [&](StringRef Project) {
    return isUnder(File, Project);
  });
  if (Root == Projects.rend())
    return "is outside the project";
  const std::string Repository = repositoryOf(parent_path(File));
  if (Repository.size() > Root->size() && repositoryOf(*Root) == *Root)
    return "belongs to another repository";
  if (isTracked(File))
    return "";
  const bool IsIgnored =
      joinPath("", relativeTo(File, *Root)).find("/.") != std::string::npos ||
      isInIgnoredPart(File, /*IsDirectory=*/false, *Root) ||
      (Repository.size() >= Root->size() && !trackedIn(Repository).empty() &&
       gitIgnores(File, Repository));
  return IsIgnored ? "is ignored" : "";
}

StringRef SourceTree::whyNotEditable(const std::string &File) {
  auto [It, IsNew] = EditVerdicts.try_emplace(File);
  if (IsNew)
    It->second = judgeEdit(File);
  return It->second;
}

ArrayRef<std::string> SourceTree::projectFiles(StringRef Root) {
  auto [It, IsNew] = Listings.try_emplace(Root);
  if (IsNew)
    It->second = walk(Root, /*ForSelection=*/false);
  return It->second;
}

bool SourceTree::isListedWhole(StringRef Root) {
  std::ignore = projectFiles(Root);
  return !CutShort.contains(Root.str());
}

} // namespace cudalint
