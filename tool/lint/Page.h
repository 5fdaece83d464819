#ifndef CUDALINT_TOOL_LINT_PAGE_H
#define CUDALINT_TOOL_LINT_PAGE_H

#include "tool/fix/Fixer.h"
#include "tool/verify/Winners.h"

namespace cudalint {

/// Writes the HTML page. To draw each kernel as a fix leaves it, `Trial` makes
/// the winner, or else the first fix, and traces the result.
llvm::Error writePage(llvm::StringRef File, Report Ranked,
                      const Verdicts &Measured, Fixer Trial);

} // namespace cudalint

#endif
