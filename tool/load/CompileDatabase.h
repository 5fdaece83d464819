#ifndef CUDALINT_TOOL_LOAD_COMPILEDATABASE_H
#define CUDALINT_TOOL_LOAD_COMPILEDATABASE_H

#include "tool/load/CompileFlags.h"
#include "clang/Tooling/CompilationDatabase.h"
#include "llvm/Support/Error.h"
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace cudalint {

/// The commands of one `compile_commands.json`.
class CompileDatabase {
public:
  static llvm::Expected<CompileDatabase> load(llvm::StringRef Path);

  /// The database nearest to `File` at or below `Root`: in one of the file's
  /// ancestors or in a build folder of one.
  static std::optional<std::string> find(llvm::StringRef File,
                                         llvm::StringRef Root);

  bool lists(const std::string &File) const { return Commands.contains(File); }

  /// The distinct ways in which a listed file is compiled.
  llvm::Expected<std::vector<CompileFlags>>
  flagsOf(const std::string &File) const;

  /// The listed `.cu` file nearest to `File`, whose flags are the best guess.
  std::optional<std::string> nearestCudaFile(llvm::StringRef File) const;

private:
  std::map<std::string, std::vector<clang::tooling::CompileCommand>> Commands;
};

} // namespace cudalint

#endif
