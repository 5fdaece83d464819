#ifndef CUDALINT_TOOL_CLANGD_FILESYSTEMS_H
#define CUDALINT_TOOL_CLANGD_FILESYSTEMS_H

#include "llvm/Support/VirtualFileSystem.h"

namespace cudalint {

/// `Files`, with spaced launch chevrons closed up. No file changes its size.
llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem>
withClosedChevrons(llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> Files);

/// When a file was last written, and its size. Zeros if there is no such file.
using FileStamp = std::pair<llvm::sys::TimePoint<>, uint64_t>;
FileStamp stampOf(llvm::StringRef File);

} // namespace cudalint

#endif
