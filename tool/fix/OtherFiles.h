#ifndef CUDALINT_TOOL_FIX_OTHERFILES_H
#define CUDALINT_TOOL_FIX_OTHERFILES_H

#include "tool/load/UnitFinder.h"
#include "tool/run/LintUnit.h"

namespace cudalint {

/// Some fixes change declarations that other files share. This asks each unit
/// that includes the header for its part of such a fix, until none finds more
/// to change. The whole then joins its finding's fixes, or the reason its
/// refusals.
void completeFixes(llvm::MutableArrayRef<LintedUnit> Units, SourceTree &Tree,
                   UnitFinder &Finder, const LintSettings &Settings,
                   const Overlay &Texts);

} // namespace cudalint

#endif
