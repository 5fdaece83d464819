#ifndef CUDALINT_TOOL_REPORT_GIT_H
#define CUDALINT_TOOL_REPORT_GIT_H

#include "llvm/Support/Error.h"
#include <string>
#include <vector>

namespace cudalint {

/// The paths in which a work tree differs from the commit where its branch left
/// `Revision`, with the untracked ones. A submodule appears as its folder.
llvm::Expected<std::vector<std::string>>
pathsChangedSince(llvm::StringRef Revision, llvm::StringRef WorkTree);

} // namespace cudalint

#endif
