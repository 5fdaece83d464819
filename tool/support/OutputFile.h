#ifndef CUDALINT_TOOL_SUPPORT_OUTPUTFILE_H
#define CUDALINT_TOOL_SUPPORT_OUTPUTFILE_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

namespace cudalint {

/// Creates or replaces a file, whole or not at all. A symbolic link is followed
/// and permissions are kept. A pipe, a device or `-` is simply written to.
llvm::Error writeWhole(llvm::StringRef File, llvm::StringRef Text);

/// The same in a folder of this program's own, which is made if need be.
/// Nothing is kept of what had the name before.
std::error_code writeAnew(llvm::StringRef File, llvm::StringRef Text);

} // namespace cudalint

#endif
