#ifndef CUDALINT_TOOL_PARSE_PRELUDECACHE_H
#define CUDALINT_TOOL_PARSE_PRELUDECACHE_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/MemoryBuffer.h"
#include <memory>
#include <optional>
#include <string>

namespace cudalint {

/// The prelude as a precompiled header.
struct PrecompiledPrelude {
  std::unique_ptr<llvm::MemoryBuffer> Storage;
  llvm::StringRef Bytes;
};

/// This program's folder in the user's cache. Empty if there is none.
std::string defaultCacheDir();

/// The prelude for the `Shared` part of a `ClangCommand`, built and stored if
/// the cache has none that is whole and up to date. Several processes may call
/// this at once. Gives nothing if the cache or the prelude is unusable.
std::optional<PrecompiledPrelude>
precompiledPrelude(llvm::ArrayRef<std::string> Shared,
                   llvm::StringRef CacheDir);

} // namespace cudalint

#endif
