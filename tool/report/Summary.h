#ifndef CUDALINT_TOOL_REPORT_SUMMARY_H
#define CUDALINT_TOOL_REPORT_SUMMARY_H

#include "tool/report/Report.h"
#include "llvm/Support/raw_ostream.h"

namespace cudalint {

/// Prints a line for each file that had trouble and each function that was not
/// analysed.
void printTroubles(const Report &R, llvm::raw_ostream &Out);

/// Prints the line that ends a run.
void printSummary(const Report &R, llvm::raw_ostream &Out);

} // namespace cudalint

#endif
