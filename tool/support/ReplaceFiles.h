#ifndef CUDALINT_TOOL_SUPPORT_REPLACEFILES_H
#define CUDALINT_TOOL_SUPPORT_REPLACEFILES_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include <string>

namespace cudalint {

struct FileChange {
  /// Canonical, so replacing it leaves symbolic links to it alone.
  std::string File;
  std::string Before, After;
  bool IsNew = false;
};

/// Replaces each file whole, by renaming, and keeps its permissions. No file is
/// touched unless all are writable, still hold `Before` or are new, and have
/// their new contents safely on disk. From then on all are replaced, even if
/// this process is killed. The calling process must have one thread.
llvm::Error replaceFiles(llvm::ArrayRef<FileChange> Changes);

llvm::Error changedSinceRead(llvm::StringRef File);

} // namespace cudalint

#endif
