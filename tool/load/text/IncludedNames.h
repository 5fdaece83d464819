#ifndef CUDALINT_TOOL_LOAD_TEXT_INCLUDEDNAMES_H
#define CUDALINT_TOOL_LOAD_TEXT_INCLUDEDNAMES_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringMap.h"
#include <string>
#include <vector>

namespace cudalint {

/// Files, by a `headerKey`.
using NameIndex = llvm::StringMap<std::vector<llvm::StringRef>>;

/// The sources among a project's `Files`, by the names that they may include.
/// This runs over a whole project, so it does not lex and may give too many.
/// With a `CacheDir`, only the files of a large project that changed are read.
NameIndex indexIncludedNames(llvm::StringRef Root,
                             llvm::ArrayRef<std::string> Files,
                             llvm::StringRef CacheDir);

} // namespace cudalint

#endif
