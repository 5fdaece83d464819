#ifndef CUDALINT_TOOL_LOAD_UNITFINDER_H
#define CUDALINT_TOOL_LOAD_UNITFINDER_H

#include "tool/load/CompileDatabase.h"
#include "tool/load/IncludeGraph.h"
#include "tool/load/Unit.h"
#include "tool/load/buildfiles/BuildFiles.h"
#include <map>

namespace cudalint {

/// What a file's configuration puts around its compile command.
struct ConfiguredFlags {
  std::vector<std::string> Before, After;
};

/// What a branch of an `#if` holds, and the macros that turn it on.
struct GuardedCode {
  std::vector<std::string> Macros;
  /// Those outside the conditionals within it.
  std::vector<Include> Includes;
  bool HasKernels = false;
  /// It has CUDA code or headers, and the conditional's other branches have
  /// none.
  bool HoldsTheCuda = false;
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

  /// The database that a file's flags come from, for the user. Empty if none.
  std::string describeDatabase(const std::string &File);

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

  /// Tells the user of the macros that `unitsOf` took from build files for a
  /// file, unless it has told of them before.
  void noteBuildMacros(const std::string &File);

  /// Looks in the tree for headers that a parse missed, which happens where
  /// macros spell their names. Returns whether that changed the unit.
  bool findMissing(Unit &U, llvm::ArrayRef<std::string> Missing);

  /// Defines a name that a parse did not know, if a build file gives it a
  /// value. Returns whether that changed the unit.
  bool defineUnknown(Unit &U, llvm::StringRef Name);

private:
  llvm::Expected<const CompileDatabase *> databaseFor(llvm::StringRef File);
  const CompileDatabase *usableDatabaseFor(llvm::StringRef File);
  /// `IsCovered` tells whether they come from a database.
  llvm::Expected<std::vector<CompileFlags>> flagsOf(const std::string &File,
                                                    bool &IsCovered);
  /// Reads one command for `File`, with all that is added to it.
  llvm::Expected<CompileFlags>
  translate(const std::string &File,
            const clang::tooling::CompileCommand &Command,
            CommandContext Context);
  void selectListed(const CompileDatabase &Database);
  void noteIfUnused(const std::string &Path, const CompileDatabase &Database);

  // BuildMacros.cpp
  /// Defines the macros of the build files that the unit's CUDA code lies
  /// under.
  void addBuildMacros(Unit &U);
  const std::vector<GuardedCode> &guardedCodeIn(const std::string &File);

  SourceTree &Tree;
  IncludeGraph &Graph;
  std::vector<std::string> ExtraFlags;
  std::function<ConfiguredFlags(llvm::StringRef)> Configured;
  llvm::StringMap<std::vector<std::string>> Dropped;
  std::optional<std::string> NamedDatabase;
  std::map<std::string, CompileDatabase> Databases;
  llvm::StringMap<std::optional<std::string>> DatabaseOfDirectory;
  BuildFiles Builds;
  llvm::StringMap<std::vector<GuardedCode>> Guarded;
  llvm::StringMap<std::vector<BuildMacro>> Taken;
  llvm::StringSet<> Noted;
};

} // namespace cudalint

#endif
