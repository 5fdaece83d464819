#ifndef CUDALINT_TOOL_LOAD_SOURCETREE_H
#define CUDALINT_TOOL_LOAD_SOURCETREE_H

#include "tool/load/IgnorePatterns.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Error.h"
#include <cstdint>
#include <set>
#include <string>
#include <vector>

namespace cudalint {

/// What a file's extension says of it.
enum class FileKind : uint8_t { Other, Cuda, CudaHeader, C, Cxx, Header };

FileKind kindOf(llvm::StringRef Path);

/// The files that the user selected, and the projects around them.
class SourceTree {
public:
  /// `Excludes` are `.gitignore` patterns relative to the working directory.
  explicit SourceTree(llvm::ArrayRef<std::string> Excludes);

  /// Selects a file, or the sources below a folder.
  llvm::Error select(llvm::StringRef Path);

  /// Takes the files that are not wanted out of the selection.
  void narrow(llvm::function_ref<bool(const std::string &)> IsWanted) {
    std::erase_if(Selected, [&](auto &File) { return !IsWanted(File); });
  }

  const std::set<std::string> &selected() const { return Selected; }

  /// Whether the file itself was on the command line.
  bool isNamed(const std::string &File) const { return Named.contains(File); }

  /// Whether findings in a file that some unit read are wanted.
  bool isReported(const std::string &File);

  /// The folder in which to look for a file's headers and includers.
  std::string projectRoot(llvm::StringRef File);

  /// Every file below `Root` that is neither hidden nor ignored, sorted.
  llvm::ArrayRef<std::string> projectFiles(llvm::StringRef Root);

  /// False if the project is so large that `projectFiles` leaves some out.
  bool isListedWhole(llvm::StringRef Root);

private:
  /// The nearest folder at or above `Directory` that holds `.git`, if any.
  std::string repositoryOf(llvm::StringRef Directory);
  const IgnorePatterns &patternsIn(llvm::StringRef Directory);
  bool isIgnored(llvm::StringRef Path, bool IsDirectory, llvm::StringRef Top);
  bool isInIgnoredPart(llvm::StringRef Path, bool IsDirectory,
                       llvm::StringRef Root);
  bool isExcluded(llvm::StringRef Path, bool IsDirectory) const;
  llvm::Error walk(llvm::StringRef Start, bool ForSelection,
                   std::vector<std::string> &Files);

  IgnorePatterns Excluded;
  std::set<std::string> Selected;
  std::set<std::string> Named;
  std::set<std::string> NamedDirectories;
  std::set<std::string> CutShort;
  llvm::StringMap<IgnorePatterns> Patterns;
  llvm::StringMap<std::string> Roots;
  llvm::StringMap<std::vector<std::string>> Listings;
};

} // namespace cudalint

#endif
