#ifndef CUDALINT_TOOL_LOAD_INCLUDEGRAPH_H
#define CUDALINT_TOOL_LOAD_INCLUDEGRAPH_H

#include "tool/load/CompileFlags.h"
#include "tool/load/IncludedNames.h"
#include "tool/load/SourceScan.h"
#include "tool/load/SourceTree.h"
#include "llvm/ADT/StringMap.h"
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace cudalint {

/// What a file may include, directly or not, under any macros.
struct IncludeClosure {
  /// The project's files, the first file among them.
  std::set<std::string> Files;
  /// Folders that the flags lack, the nearest first.
  std::vector<std::string> GuessedDirs;
  bool HasCudaHeader = false;
};

/// Follows `#include` lines through the tree without preprocessing.
class IncludeGraph {
public:
  IncludeGraph(SourceTree &Tree, std::vector<std::string> SystemDirs)
      : Tree(Tree), SystemDirs(std::move(SystemDirs)) {}

  /// Lets `includersOf` keep what it learns for later runs.
  void cacheIn(llvm::StringRef Dir) { CacheDir = Dir; }

  /// An unreadable file scans as empty.
  const SourceScan &scan(llvm::StringRef File);

  /// `Computed` names headers that macros spell, as a parse found them.
  IncludeClosure follow(const std::string &File, const CompileFlags &Flags,
                        llvm::ArrayRef<std::string> Computed = {});

  /// The project's files that include `File` directly.
  std::vector<std::string> includersOf(const std::string &File);

private:
  /// The project file that a line of `From` names. Adds to `Closure` what it
  /// learns on the way.
  std::optional<std::string> resolve(const Include &Line, llvm::StringRef From,
                                     llvm::StringRef Main,
                                     const CompileFlags &Flags,
                                     IncludeClosure &Closure);
  std::optional<std::string>
  guessDir(llvm::StringRef Name, llvm::StringRef From, llvm::StringRef Main);
  bool holdsProgram(llvm::StringRef Dir, llvm::StringRef Root);
  const std::optional<std::string> &fileIn(llvm::StringRef Directory,
                                           llvm::StringRef Name);

  SourceTree &Tree;
  std::vector<std::string> SystemDirs;
  std::string CacheDir;
  llvm::StringMap<SourceScan> Scans;
  llvm::StringMap<std::optional<std::string>> Lookups;
  /// For each project root: files by their name, and by the names they include.
  llvm::StringMap<NameIndex> FilesNamed, FilesIncluding;
};

} // namespace cudalint

#endif
