#ifndef CUDALINT_TOOL_VERIFY_HTML_H
#define CUDALINT_TOOL_VERIFY_HTML_H

#include "tool/verify/Verdicts.h"

namespace cudalint {

/// Writes one page that needs no other file: each finding with its source, its
/// warp's lanes over sectors, and each fix's diff and verdict.
llvm::Error writeHtml(llvm::StringRef File, const Report &R,
                      const Verdicts &Measured);

} // namespace cudalint

#endif
