#ifndef CUDALINT_TOOL_WORKER_RUNCHECKS_H
#define CUDALINT_TOOL_WORKER_RUNCHECKS_H

#include "tool/parse/Parse.h"
#include "tool/worker/Configuration.h"
#include "tool/worker/Locator.h"

namespace cudalint {

class Program;

/// Adds the findings that the settings of their own file ask for, and that no
/// NOLINT comment suppresses. Stops, and returns false, at a finding or fix
/// that may rest on code which the parse left out.
bool runChecks(Program &P, const ParsedUnit &Parsed, const UnitChecks &Checks,
               const Extras &Wanted, Locator &Places, UnitResult &Result);

} // namespace cudalint

#endif
