#ifndef CUDALINT_TOOL_RUN_LINTPASS_H
#define CUDALINT_TOOL_RUN_LINTPASS_H

#include "tool/parse/Parse.h"
#include "tool/run/Configuration.h"
#include "tool/run/Coverage.h"
#include "tool/run/UnitResult.h"

namespace cudalint {

struct PassResult {
  UnitResult Result;
  SkippedCode Skipped;
};

/// Analyses one parse of a unit.
PassResult lintPass(const ParsedUnit &Parsed, const Unit &U,
                    const UnitChecks &Checks, Extras Wanted);

} // namespace cudalint

#endif
