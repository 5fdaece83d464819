#ifndef CUDALINT_TOOL_LOAD_SOURCETREE_H
#define CUDALINT_TOOL_LOAD_SOURCETREE_H

#include "tool/load/ProjectFile.h"
#include "tool/load/text/FileKind.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Error.h"
#include <map>
#include <set>
#include <string>
#include <vector>

namespace cudalint {

/// The files that the user selected, and the projects around them.
class SourceTree {
public:
  /// `Excludes` are `.gitignore` patterns relative to the working directory.
  explicit SourceTree(llvm::ArrayRef<std::string> Excludes);

  /// Selects a file, or the sources below a folder.
  llvm::Error select(llvm::StringRef Path);

  /// Selects a file that the build compiles, if it lies below a selected
  /// folder.
  void selectBuilt(const std::string &File);

  /// Takes the files that are not wanted out of the selection.
  void narrow(llvm::function_ref<bool(const std::string &)> IsWanted) {
    std::erase_if(Selected, [&](auto &File) { return !IsWanted(File); });
    std::erase_if(Unlisted, [&](auto &Why) { return !IsWanted(Why.first); });
  }

  const std::set<std::string> &selected() const { return Selected; }

  const std::set<std::string> &selectedFolders() const {
    return NamedDirectories;
  }

  /// The folders within the selection that could not be read, and why.
  const std::map<std::string, std::string> &unlisted() const {
    return Unlisted;
  }

  /// What the user has to be told of how files were found and read, each with
  /// the path that it is about.
  std::set<std::pair<std::string, std::string>> Notices;

  ProjectFiles Settings;

  /// Whether the file itself was on the command line.
  bool isNamed(const std::string &File) const { return Named.contains(File); }

  /// Whether findings in a file that some unit read are wanted.
  bool isReported(const std::string &File);

  /// Why no fix may change a file, as in "is ignored". Empty if one may.
  llvm::StringRef whyNotEditable(const std::string &File);

  /// The folder in which to look for a file's headers and includers.
  std::string projectRoot(llvm::StringRef File);

  /// Every file below `Root` that git tracks, or that is neither hidden nor
  /// ignored, sorted.
  llvm::ArrayRef<std::string> projectFiles(llvm::StringRef Root);

  /// False if the project is so large that `projectFiles` leaves some out.
  bool isListedWhole(llvm::StringRef Root);

private:
  /// The nearest folder at or above `Directory` that holds `.git`, if any.
  std::string repositoryOf(llvm::StringRef Directory);
  /// The files that git tracks, and their folders. Empty outside a repository.
  const llvm::StringSet<> &trackedIn(llvm::StringRef Repository);
  bool isTracked(llvm::StringRef Path);
  llvm::StringRef judgeEdit(const std::string &File);
  const IgnorePatterns &patternsIn(llvm::StringRef Directory);
  bool isIgnored(llvm::StringRef Path, bool IsDirectory, llvm::StringRef Top);
  bool isInIgnoredPart(llvm::StringRef Path, bool IsDirectory,
                       llvm::StringRef Root);
  bool isExcluded(llvm::StringRef Path, bool IsDirectory);
  std::vector<std::string> walk(llvm::StringRef Start, bool ForSelection);
  void addTracked(llvm::StringRef Repository, llvm::StringRef Start,
                  bool ForSelection, std::set<std::string> &Files);

  IgnorePatterns Excluded;
  std::set<std::string> Selected;
  std::set<std::string> Named;
  std::set<std::string> NamedDirectories;
  std::set<std::string> Built;
  std::set<std::string> CutShort;
  std::map<std::string, std::string> Unlisted;
  llvm::StringMap<llvm::StringSet<>> Tracked;
  llvm::StringMap<llvm::StringRef> EditVerdicts;
  llvm::StringMap<IgnorePatterns> Patterns;
  llvm::StringMap<std::string> Roots, RepositoryAt;
  llvm::StringMap<std::vector<std::string>> Listings;
};

} // namespace cudalint

#endif
