// Turns the command that clangd found for a file into one under which Clang
// reads it as the command line does.

#ifndef CUDALINT_TOOL_CLANGD_COMMANDS_H
#define CUDALINT_TOOL_CLANGD_COMMANDS_H

#include "clang/Tooling/CompilationDatabase.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace cudalint {

/// Leaves the command alone unless it is nvcc's or the file uses CUDA. In an
/// adapted command, `-idirafter` names the guessed include folders and then the
/// embedded one. `Configured` gives the flags that `.clangd` is going to add.
void adaptCommand(clang::tooling::CompileCommand &Command, llvm::StringRef File,
                  llvm::function_ref<std::vector<std::string>()> Configured);

/// `Inferring` makes up a command for a file that `Listed` lacks, but reads it
/// as Clang's and so garbles nvcc's. This lends such commands whole.
std::unique_ptr<clang::tooling::CompilationDatabase> lendCudaCommands(
    const clang::tooling::CompilationDatabase &Listed,
    std::unique_ptr<clang::tooling::CompilationDatabase> Inferring);

} // namespace cudalint

#endif
