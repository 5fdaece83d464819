#ifndef CUDALINT_TOOL_OUTPUT_JSON_H
#define CUDALINT_TOOL_OUTPUT_JSON_H

#include "tool/merge/Report.h"
#include "llvm/Support/raw_ostream.h"

namespace cudalint {

/// Prints the report as docs/usage.md describes it. Bytes that are not UTF-8
/// become U+FFFD.
void printJson(const Report &R, bool Explain, llvm::raw_ostream &Out);

} // namespace cudalint

#endif
