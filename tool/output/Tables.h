#ifndef CUDALINT_TOOL_OUTPUT_TABLES_H
#define CUDALINT_TOOL_OUTPUT_TABLES_H

#include "tool/merge/Report.h"
#include "llvm/Support/raw_ostream.h"

namespace cudalint {

/// Prints what `--explain` shows: each kernel's global accesses and their cost.
void printAccessTables(const Report &R, llvm::raw_ostream &Out);

} // namespace cudalint

#endif
