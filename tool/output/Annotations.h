#ifndef CUDALINT_TOOL_OUTPUT_ANNOTATIONS_H
#define CUDALINT_TOOL_OUTPUT_ANNOTATIONS_H

#include "tool/merge/Report.h"
#include "llvm/Support/raw_ostream.h"

namespace cudalint {

/// Prints findings and troubles as the workflow commands of GitHub Actions,
/// with paths relative to `Root`.
void printAnnotations(const Report &R, llvm::StringRef Root,
                      llvm::raw_ostream &Out);

} // namespace cudalint

#endif
