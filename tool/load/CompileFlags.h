#ifndef CUDALINT_TOOL_LOAD_COMPILEFLAGS_H
#define CUDALINT_TOOL_LOAD_COMPILEFLAGS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include <functional>
#include <string>
#include <vector>

namespace cudalint {

/// What a compiler command says of how to read a file. Paths are canonical.
struct CompileFlags {
  /// `-DNAME=VALUE` and `-UNAME`, in order.
  std::vector<std::string> Macros;
  std::vector<std::string> IncludeDirs;
  std::vector<std::string> QuoteIncludeDirs;
  std::vector<std::string> SystemIncludeDirs;
  /// A name that is no file in the command's folder is kept as written.
  std::vector<std::string> ForcedIncludes;
  /// Such as "c++17". Empty if the command names none.
  std::string Standard;
  /// The highest compute capability named, such as "90a". Empty if none is.
  std::string Architecture;
  /// Host compiler flags that change the language, such as `-funsigned-char`.
  std::vector<std::string> Dialect;
  /// nvcc flags that shape device code, such as `--use_fast_math`.
  std::vector<std::string> Codegen;
  /// The command says `-x cu`.
  bool ForcesCuda = false;

  bool operator==(const CompileFlags &) const = default;
  /// These are part of a result's key, so a new member must not be forgotten.
  void fields(auto &Visit) {
    auto &[A, B, C, D, E, F, G, H, I, J] = *this;
    Visit(A, B, C, D, E, F, G, H, I, J);
  }

  /// The macros, standard and code-generation flags as nvcc takes them.
  std::vector<std::string> nvccFlags() const;
};

/// Whether commas separate values, as in nvcc's `-DA=1,B=2`.
enum class CommaLists : bool { No, Yes };

/// Where a command comes from, and what reading it left over.
struct CommandContext {
  /// Backslashes separate folders, and quote nothing.
  bool IsFromWindows = false;
  /// Gives the canonical path here for one that a command writes in a folder.
  std::function<std::string(llvm::StringRef Path, llvm::StringRef Directory)>
      Locate;
  /// The flags that were dropped though they may change how a file reads.
  std::vector<std::string> Dropped;
  /// The arguments that are neither a flag nor a flag's value.
  std::vector<std::string> Operands;
};

/// Adds what matters from the arguments of an nvcc, Clang, GCC or MSVC command
/// that runs in `Directory`.
llvm::Error addFlags(CompileFlags &Flags, llvm::ArrayRef<std::string> Arguments,
                     llvm::StringRef Directory, CommaLists Commas,
                     CommandContext *Context = nullptr);

/// The same for the flags that nvcc takes from an environment variable.
llvm::Error addFlagsOfVariable(CompileFlags &Flags, llvm::StringRef Name,
                               CommandContext &Context);

} // namespace cudalint

#endif
