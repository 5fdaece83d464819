#ifndef CUDALINT_TOOL_LINT_VERBOSE_H
#define CUDALINT_TOOL_LINT_VERBOSE_H

#include "tool/load/UnitFinder.h"
#include "tool/run/LintUnit.h"

namespace cudalint {

/// What `--verbose` says of a unit: where its settings, flags and headers came
/// from.
void printOrigins(const LintedUnit &U, SourceTree &Tree, UnitFinder &Finder,
                  const Toolkit &Kit, llvm::raw_ostream &Out);

} // namespace cudalint

#endif
