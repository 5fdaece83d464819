#ifndef CUDALINT_TOOL_OUTPUT_TEXT_H
#define CUDALINT_TOOL_OUTPUT_TEXT_H

#include "tool/merge/Report.h"
#include "llvm/Support/raw_ostream.h"

namespace cudalint {

/// Prints findings as Clang prints warnings, quoting the files on disk.
void printFindings(const Report &R, bool WithRefusals, llvm::raw_ostream &Out);

} // namespace cudalint

#endif
