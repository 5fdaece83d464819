#ifndef CUDALINT_TOOL_LOAD_INCLUDEGRAPH_H
#define CUDALINT_TOOL_LOAD_INCLUDEGRAPH_H

#include "tool/load/CompileFlags.h"
#include "tool/load/Respelling.h"
#include "tool/load/SourceTree.h"
#include "tool/load/text/IncludedNames.h"
#include "tool/load/text/SourceScan.h"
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
  /// Folders that the flags lack, the nearest first, and `StandInDir` last.
  std::vector<std::string> GuessedDirs;
  Respellings Respelled;
  bool HasCudaHeader = false, UsesStandIns = false;
};

/// Follows `#include` lines through the tree without preprocessing.
class IncludeGraph {
public:
  IncludeGraph(SourceTree &Tree, std::vector<std::string> SystemDirs)
      : Tree(Tree), SystemDirs(std::move(SystemDirs)) {}

  /// Lets `includersOf` keep what it learns for later runs.
  void cacheIn(llvm::StringRef Dir) { CacheDir = Dir; }

  /// PyTorch's headers get no stand-ins.
  bool RealTorch = false;

  /// An unreadable file scans as empty.
  const SourceScan &scan(llvm::StringRef File);
  const SourceScan &scan(llvm::StringRef File, const KernelMacros &Known);

  /// `Computed` names headers that macros spell, as a parse found them.
  IncludeClosure follow(const std::string &File, const CompileFlags &Flags,
                        llvm::ArrayRef<std::string> Computed = {});

  /// Whether neither the project nor the system has the header that a line of
  /// `From` names.
  bool isMissing(const Include &Line, llvm::StringRef From,
                 llvm::StringRef Main, const CompileFlags &Flags);

  /// The macros that spell `__global__` in some files, or in their flags.
  KernelMacros kernelMacrosOf(const std::set<std::string> &Files,
                              const CompileFlags &Flags);

  /// Whether `File`, or what it includes, defines another kernel with the name
  /// of one in `Home`.
  bool hasNamesake(const std::string &File, llvm::StringRef Kernel,
                   llvm::StringRef Home);

  /// The project's files that include `File` directly.
  std::vector<std::string> includersOf(const std::string &File);

private:
  /// The project file that a line of `From` names. Adds to `Closure` what it
  /// learns on the way.
  std::optional<std::string> resolve(const Include &Line, llvm::StringRef From,
                                     llvm::StringRef Main,
                                     const CompileFlags &Flags,
                                     IncludeClosure &Closure);
  /// The name as the disk spells it, if only Windows would take it as written.
  std::optional<std::string> respell(const Include &Line, llvm::StringRef From,
                                     const CompileFlags &Flags);
  /// The same for a header that no flag leads to.
  std::optional<std::string> guessSpelling(const Include &Line,
                                           llvm::StringRef From,
                                           llvm::StringRef Main);
  llvm::ArrayRef<llvm::StringRef> filesNamed(llvm::StringRef Name,
                                             llvm::StringRef Root);
  std::optional<std::string>
  guessDir(llvm::StringRef Name, llvm::StringRef From, llvm::StringRef Main);
  bool holdsProgram(llvm::StringRef Dir, llvm::StringRef Root);
  const std::optional<std::string> &fileIn(llvm::StringRef Directory,
                                           llvm::StringRef Name);

  SourceTree &Tree;
  std::vector<std::string> SystemDirs;
  std::string CacheDir;
  llvm::StringMap<SourceScan> Scans;
  std::map<KernelMacros, llvm::StringMap<std::optional<SourceScan>>> MacroScans;
  Respeller Spelling;
  llvm::StringMap<std::optional<std::string>> Lookups;
  /// For each project root: files by their name, and by the names they include.
  llvm::StringMap<NameIndex> FilesNamed, FilesIncluding;
  /// By a root with a name, and then by a header of that name.
  llvm::StringMap<llvm::StringMap<std::vector<std::string>>> Includers;
};

} // namespace cudalint

#endif
