#include "tool/load/SourceTree.h"
#include "tool/load/InputFile.h"
#include "tool/load/Paths.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <deque>

using namespace llvm;
using sys::path::parent_path;

namespace cudalint {

/// Bounds the search for headers when the project root is, say, a home folder.
constexpr size_t MaxProjectEntries = 200'000;

FileKind kindOf(StringRef Path) {
  return StringSwitch<FileKind>(sys::path::extension(Path))
      .Case(".cu", FileKind::Cuda)
      .Case(".cuh", FileKind::CudaHeader)
      .Case(".c", FileKind::C)
      .Cases({".cpp", ".cc", ".cxx", ".c++", ".C"}, FileKind::Cxx)
      .Cases({".h", ".hpp", ".hh", ".hxx", ".inl", ".inc", ".ipp", ".tpp"},
             FileKind::Header)
      .Default(FileKind::Other);
}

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
  for (; !Directory.empty(); Directory = parent_path(Directory))
    if (sys::fs::exists(joinPath(Directory, ".git")))
      return Directory.str();
  return "";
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
  for (; Path != Root && isUnder(Path, Root); Path = parent_path(Path))
    if (isIgnored(Path, std::exchange(IsDirectory, true), Root))
      return true;
  return false;
}

bool SourceTree::isExcluded(StringRef Path, bool IsDirectory) const {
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

Error SourceTree::walk(StringRef Start, bool ForSelection,
                       std::vector<std::string> &Files) {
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
      if (sys::path::filename(Path).starts_with(".") ||
          isIgnored(Path, IsDirectory, Top) ||
          (ForSelection && isExcluded(Path, IsDirectory)))
        continue;
      // Links to folders are not followed, so the walk cannot loop.
      if (IsDirectory)
        Pending.push_back(Path);
      else if (Type == sys::fs::file_type::regular_file ||
               sys::fs::is_regular_file(Path))
        Files.push_back(Path);
    }
    if (Code && ForSelection)
      return createFileError(displayPath(Pending.front()), Code);
  }
  if (!Pending.empty())
    CutShort.insert(Start.str());
  sort(Files);
  return Error::success();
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
  std::vector<std::string> Files;
  if (Error Failure = walk(Canonical, /*ForSelection=*/true, Files))
    return Failure;
  for (const std::string &File : Files)
    if (kindOf(File) != FileKind::Other)
      Selected.insert(canonicalPath(File));
  return Error::success();
}

bool SourceTree::isReported(const std::string &File) {
  if (Selected.contains(File))
    return true;
  if (isExcluded(File, /*IsDirectory=*/false))
    return false;
  return none_of(NamedDirectories, [&](const std::string &Directory) {
    return isInIgnoredPart(File, /*IsDirectory=*/false,
                           projectRoot(joinPath(Directory, "file")));
  });
}

ArrayRef<std::string> SourceTree::projectFiles(StringRef Root) {
  auto [It, IsNew] = Listings.try_emplace(Root);
  if (IsNew)
    cantFail(walk(Root, /*ForSelection=*/false, It->second));
  return It->second;
}

bool SourceTree::isListedWhole(StringRef Root) {
  std::ignore = projectFiles(Root);
  return !CutShort.contains(Root.str());
}

} // namespace cudalint
