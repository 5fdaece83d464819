#ifndef CUDALINT_TOOL_LINT_FIXES_H
#define CUDALINT_TOOL_LINT_FIXES_H

#include "tool/fix/Fixer.h"
#include "tool/lint/Options.h"
#include "tool/verify/Verdicts.h"

namespace cudalint {

/// Writes the bundle and the HTML page, if they are wanted, and gets the
/// verdicts on the bundle.
llvm::Expected<Verdicts> verifyFixes(const Report &R,
                                     llvm::ArrayRef<LintedUnit> Units,
                                     const Options &O);

/// Shows, exports or makes the fixes of the findings that `Narrow` leaves.
/// Returns the report on the files as they now are.
llvm::Expected<Report> makeFixes(Fixer F, const Report &Before,
                                 llvm::function_ref<void(Report &)> Narrow,
                                 const Verdicts &Measured, const Options &O);

} // namespace cudalint

#endif
