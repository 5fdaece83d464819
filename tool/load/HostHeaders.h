// CUDA's headers include the C and C++ libraries' own, which no package of this
// project carries.

#ifndef CUDALINT_TOOL_LOAD_HOSTHEADERS_H
#define CUDALINT_TOOL_LOAD_HOSTHEADERS_H

#include "llvm/Support/Error.h"
#include "llvm/Support/VirtualFileSystem.h"
#include <string>
#include <vector>

namespace cudalint {

/// The flags with which Clang finds those headers: usually none. But Clang
/// takes the newest GCC even if its C++ headers are not installed, and knows
/// nothing of a compiler from conda.
llvm::Expected<std::vector<std::string>>
findHostHeaders(llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> Files =
                    llvm::vfs::getRealFileSystem());

} // namespace cudalint

#endif
