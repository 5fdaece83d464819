#ifndef CUDALINT_TOOL_LOAD_TEXT_FILEFACTS_H
#define CUDALINT_TOOL_LOAD_TEXT_FILEFACTS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include <string>

namespace cudalint {

/// Calls `Use` with what `Read` makes of the text of each source among a
/// project's `Files`. With a `CacheDir`, only the files of a large project that
/// changed are read. `Kind` names the facts in the cache.
void forEachFileFacts(
    llvm::StringRef Kind, llvm::StringRef Root,
    llvm::ArrayRef<std::string> Files, llvm::StringRef CacheDir,
    llvm::function_ref<std::string(llvm::StringRef Text)> Read,
    llvm::function_ref<void(llvm::StringRef File, llvm::StringRef Facts)> Use);

} // namespace cudalint

#endif
