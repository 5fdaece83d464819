// A folder of entries that any number of processes use at once. An entry is one
// file with a checksum, replaced by renaming. The folder may be missing, full
// or read-only, and may be deleted at any time: all that is a miss, no error.

#ifndef CUDALINT_TOOL_SUPPORT_CACHEFOLDER_H
#define CUDALINT_TOOL_SUPPORT_CACHEFOLDER_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/MemoryBuffer.h"
#include <memory>
#include <optional>
#include <string>

namespace cudalint {

/// This program's folder in the user's cache. Empty if there is none.
std::string defaultCacheDir();

/// The file of the entry for `Key`. Empty if `CacheDir` is.
std::string cacheEntryPath(llvm::StringRef CacheDir, llvm::StringRef Kind,
                           llvm::StringRef Key);

struct CacheEntry {
  std::unique_ptr<llvm::MemoryBuffer> Storage;
  llvm::StringRef Bytes;
};

/// Gives nothing unless the entry is whole, and was written for this path.
std::optional<CacheEntry> readCacheEntry(llvm::StringRef Path);

/// Returns whether the entry was stored.
bool writeCacheEntry(llvm::StringRef Path, llvm::StringRef Bytes);

/// Removes the entries unused for longest, until the folder is within bounds.
void pruneCacheDir(llvm::StringRef CacheDir);

} // namespace cudalint

#endif
