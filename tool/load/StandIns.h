// PyTorch and Kokkos are read through small headers of the linter's own, in
// `tool/parse/include/libraries`. They need not be installed, and take a
// fraction of the time to parse.

#ifndef CUDALINT_TOOL_LOAD_STANDINS_H
#define CUDALINT_TOOL_LOAD_STANDINS_H

#include "llvm/ADT/StringRef.h"
#include <optional>
#include <string>

namespace cudalint {

/// Where the parser sees the headers of `tool/parse/include`.
inline constexpr llvm::StringLiteral EmbeddedIncludeDir =
    "/cuda-access-lint/include";

/// Where it sees the libraries' own header names, each as one line that
/// includes its stand-in.
inline constexpr llvm::StringLiteral StandInDir =
    "/cuda-access-lint/include/stand-ins";

/// The text of a header under `StandInDir`, by the name that includes it.
std::optional<std::string> standInFor(llvm::StringRef Header);

/// The same for headers that are there, but that a parse may do without.
inline constexpr llvm::StringLiteral ModelDir =
    "/cuda-access-lint/include/models";
std::optional<std::string> modelFor(llvm::StringRef Header);

bool isTorchHeader(llvm::StringRef Header);

/// Whether an include folder belongs to an installed PyTorch or LibTorch.
bool isInstalledTorch(llvm::StringRef Dir);

} // namespace cudalint

#endif
