#ifndef CUDALINT_TOOL_RUN_DEBUGFILES_H
#define CUDALINT_TOOL_RUN_DEBUGFILES_H

#include "tool/worker/UnitResult.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/raw_ostream.h"

namespace cudalint {

/// Runs `Lint` under LLVM's time profiler, and writes the profile and the
/// kernel traces of the unit `File` into `Folder`.
UnitResult lintWithDebugFiles(
    llvm::StringRef File, llvm::StringRef Folder,
    llvm::function_ref<UnitResult(llvm::raw_ostream *Traces)> Lint);

} // namespace cudalint

#endif
