// Which checks run on a file. The rule is the command line's.

#ifndef CUDALINT_TOOL_CLANGD_SELECTION_H
#define CUDALINT_TOOL_CLANGD_SELECTION_H

#include "llvm/ADT/FunctionExtras.h"
#include "llvm/ADT/StringRef.h"

namespace clang::tidy {
struct ClangTidyOptions;
} // namespace clang::tidy

namespace cudalint {

/// clangd's type for what reads `.clang-tidy` and `.clangd`.
using TidyProvider = llvm::unique_function<void(clang::tidy::ClangTidyOptions &,
                                                llvm::StringRef File) const>;

/// Lets `Configured` choose clang-tidy's own checks, and adds ours.
TidyProvider selectChecksAfter(TidyProvider Configured);

/// False too under `--clang-tidy=false`.
bool anyCheckRunsOn(llvm::StringRef File);

} // namespace cudalint

#endif
