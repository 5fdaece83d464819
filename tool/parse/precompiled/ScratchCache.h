#ifndef CUDALINT_TOOL_PARSE_PRECOMPILED_SCRATCHCACHE_H
#define CUDALINT_TOOL_PARSE_PRECOMPILED_SCRATCHCACHE_H

#include "tool/support/CacheFolder.h"

namespace cudalint {

/// Entries in memory that a process shares with those that it forks later. It
/// stands in for a cache folder that cannot be written, and leaves nothing
/// behind however the run ends.
class ScratchCache {
public:
  ScratchCache();
  ScratchCache(const ScratchCache &) = delete;
  ~ScratchCache();

  /// The entry last added under `Key`.
  std::optional<CacheEntry> find(llvm::StringRef Key) const;

  void add(llvm::StringRef Key, llvm::StringRef Bytes);

  /// For a lock, which `add` takes too and then lets go.
  int descriptor() const { return File; }

private:
  int File;
};

} // namespace cudalint

#endif
