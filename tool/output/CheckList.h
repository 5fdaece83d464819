#ifndef CUDALINT_TOOL_OUTPUT_CHECKLIST_H
#define CUDALINT_TOOL_OUTPUT_CHECKLIST_H

#include "tool/worker/Configuration.h"
#include "llvm/Support/raw_ostream.h"

namespace cudalint {

/// Prints every check, whether it is on, and the values of its options.
void printChecks(const CheckSettings &Settings, llvm::raw_ostream &Out);
void printChecksAsJson(const CheckSettings &Settings, llvm::raw_ostream &Out);

} // namespace cudalint

#endif
