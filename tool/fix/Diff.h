#ifndef CUDALINT_TOOL_FIX_DIFF_H
#define CUDALINT_TOOL_FIX_DIFF_H

#include "tool/support/ReplaceFiles.h"
#include "llvm/Support/raw_ostream.h"

namespace cudalint {

/// Prints a unified diff that `git apply` and `patch -p1` take. The texts may
/// leave out `Skipped` lines at the top.
void printDiff(const FileChange &Change, llvm::raw_ostream &Out,
               size_t Skipped = 0);

} // namespace cudalint

#endif
