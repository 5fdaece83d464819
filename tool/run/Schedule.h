#ifndef CUDALINT_TOOL_RUN_SCHEDULE_H
#define CUDALINT_TOOL_RUN_SCHEDULE_H

#include "tool/load/UnitFinder.h"
#include "tool/run/LintUnit.h"

namespace cudalint {

/// Lints until every selected file with CUDA code has been read:
///
/// 1. the main files;
/// 2. for headers and fragments still unread, a main file that includes them;
/// 3. what is unread even so, on its own;
/// 4. again, units that must instantiate a template which no other unit did;
/// 5. again, units that other files had more to tell.
llvm::Expected<std::vector<LintedUnit>>
lintSelection(SourceTree &Tree, IncludeGraph &Graph, UnitFinder &Finder,
              Configuration &Config, const LintSettings &Settings);

} // namespace cudalint

#endif
