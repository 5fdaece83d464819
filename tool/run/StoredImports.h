// The editor parses no other file. It takes a file's imports from the last run
// of the command line, for as long as the files behind them are unchanged.

#ifndef CUDALINT_TOOL_RUN_STOREDIMPORTS_H
#define CUDALINT_TOOL_RUN_STOREDIMPORTS_H

#include "tool/worker/UnitResult.h"

namespace cudalint {

/// `Read` has the files of the units that the imports come from.
void storeImports(llvm::StringRef CacheDir, llvm::StringRef File,
                  const Imports &Facts, llvm::ArrayRef<UserFile> Read);

/// Empty if there are none that still hold.
Imports storedImports(llvm::StringRef CacheDir, llvm::StringRef File);

} // namespace cudalint

#endif
