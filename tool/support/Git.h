#ifndef CUDALINT_TOOL_SUPPORT_GIT_H
#define CUDALINT_TOOL_SUPPORT_GIT_H

#include "llvm/Support/Error.h"
#include <string>
#include <vector>

namespace cudalint {

/// The paths in which a work tree differs from the commit where its branch left
/// `Revision`, with the untracked ones. A submodule appears as its folder.
llvm::Expected<std::vector<std::string>>
pathsChangedSince(llvm::StringRef Revision, llvm::StringRef WorkTree);

/// The paths in the index of a work tree and of its submodules.
llvm::Expected<std::vector<std::string>> trackedPaths(llvm::StringRef WorkTree);

/// Whether git ignores a file, by any of its lists, the user's own among them.
bool gitIgnores(llvm::StringRef File, llvm::StringRef WorkTree);

} // namespace cudalint

#endif
