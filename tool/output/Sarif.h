#ifndef CUDALINT_TOOL_OUTPUT_SARIF_H
#define CUDALINT_TOOL_OUTPUT_SARIF_H

#include "tool/merge/Report.h"
#include "llvm/Support/raw_ostream.h"

namespace cudalint {

/// Prints a ranked report as SARIF 2.1.0, with paths relative to `Root`.
/// Columns and line hashes come from the files on disk. With `AllowIncomplete`,
/// code that was not analysed does not make the run a failure.
void printSarif(const Report &R, llvm::StringRef Root, bool AllowIncomplete,
                llvm::raw_ostream &Out);

} // namespace cudalint

#endif
