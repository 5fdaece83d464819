#ifndef CUDALINT_TOOL_LOAD_UNITFINDER_H
#define CUDALINT_TOOL_LOAD_UNITFINDER_H

#include "tool/load/CompileDatabase.h"
#include "tool/load/IncludeGraph.h"
#include "tool/load/Unit.h"
#include <map>

namespace cudalint {

/// What a file's configuration puts around its compile command.
struct ConfiguredFlags {
  std::vector<std::string> Before, After;
};

/// Decides which files are translation units, and with which flags.
class UnitFinder {
public:
  /// `ExtraFlags` follow those of every compile command.
  UnitFinder(SourceTree &Tree, IncludeGraph &Graph,
             std::vector<std::string> ExtraFlags,
             std::function<ConfiguredFlags(llvm::StringRef)> Configured = {})
      : Tree(Tree), Graph(Graph), ExtraFlags(std::move(ExtraFlags)),
        Configured(std::move(Configured)) {}

  /// Loads the database in or at `Path`; if that is empty, those found near
  /// the selected files. Selects what they list below the selected folders.
  llvm::Error loadDatabases(llvm::StringRef Path);

  /// Whether a build would compile the file, and not only include it.
  bool isMainFile(const std::string &File);

  /// Whether the file, taken alone, is something to lint.
  bool hasCudaCode(const std::string &File);

  /// The file as a unit, once for each way in which it is compiled.
  std::vector<Unit> unitsOf(const std::string &File);

  /// The file as a unit, under flags that come from elsewhere.
  Unit makeUnit(const std::string &File, CompileFlags Flags);

  /// The main files that may include `File`, directly or not, nearest first.
  std::vector<std::string> mainFilesIncluding(const std::string &File);

  /// The flags that were dropped from a unit's commands, though they may
  /// matter.
  llvm::ArrayRef<std::string> droppedFlags(const std::string &File) {
    return Dropped[File];
  }

  /// Looks in the tree for headers that a parse missed, which happens where
  /// macros spell their names. Returns whether that changed the unit.
  bool findMissing(Unit &U, llvm::ArrayRef<std::string> Missing);

private:
  llvm::Expected<const CompileDatabase *> databaseFor(llvm::StringRef File);
  const CompileDatabase *usableDatabaseFor(llvm::StringRef File);
  llvm::Expected<std::vector<CompileFlags>> flagsOf(const std::string &File);
  /// Reads one command for `File`, with all that is added to it.
  llvm::Expected<CompileFlags>
  translate(const std::string &File,
            const clang::tooling::CompileCommand &Command,
            CommandContext Context);
  void selectListed(const CompileDatabase &Database);
  void noteIfUnused(const std::string &Path, const CompileDatabase &Database);

  SourceTree &Tree;
  IncludeGraph &Graph;
  std::vector<std::string> ExtraFlags;
  std::function<ConfiguredFlags(llvm::StringRef)> Configured;
  llvm::StringMap<std::vector<std::string>> Dropped;
  std::optional<std::string> NamedDatabase;
  std::map<std::string, CompileDatabase> Databases;
  llvm::StringMap<std::optional<std::string>> DatabaseOfDirectory;
};

} // namespace cudalint

#endif
