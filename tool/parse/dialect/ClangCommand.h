#ifndef CUDALINT_TOOL_PARSE_DIALECT_CLANGCOMMAND_H
#define CUDALINT_TOOL_PARSE_DIALECT_CLANGCOMMAND_H

#include "tool/load/Toolkit.h"
#include "tool/load/Unit.h"
#include "llvm/Support/VirtualFileSystem.h"
#include <memory>
#include <string>
#include <vector>

namespace clang {
class CompilerInstance;
class DiagnosticConsumer;
} // namespace clang

namespace cudalint {

/// Which side of a CUDA compilation is parsed. Both see all code that is not
/// under `#if __CUDA_ARCH__`.
enum class Pass : bool { Device, Host };

/// Clang's arguments for a unit, in two parts so that units can share a
/// precompiled prelude.
struct ClangCommand {
  /// All that can change the prelude's meaning.
  std::vector<std::string> Shared;
  /// The unit's own macros and include folders.
  std::vector<std::string> Own;
};

/// An editor shows Clang's warnings too, and brings Clang's own headers.
enum class Audience : bool { Checks, Editor };

ClangCommand clangCommand(const Unit &U, const Toolkit &Kit, Pass Side,
                          Audience For = Audience::Checks);

/// The part of that command that leads to the toolkit and the embedded headers.
std::vector<std::string> toolkitFlags(const Toolkit &Kit);

/// The header that is included before every file.
std::string preludePath();

/// Runs Clang's driver on `Arguments`, and sets up a compiler that reports to
/// `Diagnostics`.
llvm::Expected<std::unique_ptr<clang::CompilerInstance>>
makeCompiler(llvm::ArrayRef<std::string> Arguments,
             llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> Files,
             clang::DiagnosticConsumer &Diagnostics);

/// The values of the environment variables that add include folders.
std::string includeEnvironment();

/// The folders that Clang searches without being told to.
llvm::Expected<std::vector<std::string>> systemIncludeDirs(const Toolkit &Kit);

} // namespace cudalint

#endif
