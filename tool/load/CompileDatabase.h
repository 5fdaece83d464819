#ifndef CUDALINT_TOOL_LOAD_COMPILEDATABASE_H
#define CUDALINT_TOOL_LOAD_COMPILEDATABASE_H

#include "tool/load/CompileFlags.h"
#include "tool/load/Relocation.h"
#include "tool/load/SourceTree.h"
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
  /// If it lists no file of the project at `Root`, it is taken to be made at
  /// another path, and is mapped to this one. `Tree` gets a notice of that.
  static llvm::Expected<CompileDatabase>
  load(llvm::StringRef Path, SourceTree &Tree, llvm::StringRef Root);

  /// The database nearest to `File` at or below `Root`: in one of the file's
  /// ancestors or in a build folder of one.
  static std::optional<std::string> find(llvm::StringRef File,
                                         llvm::StringRef Root);

  bool lists(const std::string &File) const { return Commands.contains(File); }

  auto files() const { return llvm::make_first_range(Commands); }

  /// The commands of a listed file. Their folders are as the database has them.
  llvm::ArrayRef<clang::tooling::CompileCommand>
  commandsOf(const std::string &File) const {
    return Commands.at(File);
  }

  /// What `addFlags` needs to read those commands.
  CommandContext context() const;

  /// The listed `.cu` file nearest to `File`, whose flags are the best guess.
  std::optional<std::string> nearestCudaFile(llvm::StringRef File) const;

private:
  std::map<std::string, std::vector<clang::tooling::CompileCommand>> Commands;
  std::shared_ptr<Relocation> Paths = std::make_shared<Relocation>();
};

/// The compiler may follow launchers such as `ccache` or `env X=1`.
bool isNvcc(const clang::tooling::CompileCommand &Command);

} // namespace cudalint

#endif
