#ifndef CUDALINT_TOOL_CLANGD_HINTS_H
#define CUDALINT_TOOL_CLANGD_HINTS_H

#include "llvm/Support/JSON.h"

namespace cudalint {

/// A check can only warn, so a finding that is to be a hint has this note.
constexpr llvm::StringLiteral LowImpactNote =
    "its impact is low: it is unlikely to cost time";

/// Turns the warnings with that note into hints, in the parameters of
/// `textDocument/publishDiagnostics`.
void softenLowImpact(llvm::json::Value &Published);

/// clangd links every clang-tidy check to LLVM's site, which has no page on
/// these.
void dropDeadLinks(llvm::json::Value &Published);

} // namespace cudalint

#endif
