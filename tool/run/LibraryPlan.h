#ifndef CUDALINT_TOOL_RUN_LIBRARYPLAN_H
#define CUDALINT_TOOL_RUN_LIBRARYPLAN_H

#include "tool/parse/precompiled/HeaderSurvey.h"
#include "tool/run/LintUnit.h"

namespace cudalint {

/// Sets the `Libraries` of units that have costly system headers in common,
/// where to precompile those once should be quicker than to parse them in each.
/// Units of earlier calls and runs count too.
void planLibraries(llvm::ArrayRef<LintedUnit *> Units,
                   llvm::ArrayRef<HeaderSurvey> Surveys,
                   const LintSettings &Settings);

} // namespace cudalint

#endif
