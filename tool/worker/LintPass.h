#ifndef CUDALINT_TOOL_WORKER_LINTPASS_H
#define CUDALINT_TOOL_WORKER_LINTPASS_H

#include "tool/parse/Parse.h"
#include "tool/worker/Configuration.h"
#include "tool/worker/Coverage.h"
#include "tool/worker/UnitResult.h"

namespace cudalint {

struct PassResult {
  UnitResult Result;
  SkippedCode Skipped;
};

/// Answers a result that has only its files and its summary: with the unit's
/// imports, or with nothing if no more is wanted.
using Importer = llvm::function_ref<std::optional<Imports>(const UnitResult &)>;

/// Analyses one parse of a unit, and dumps its kernels to `Traces` if not null.
PassResult lintPass(const ParsedUnit &Parsed, const Unit &U,
                    const UnitChecks &Checks, const Extras &Wanted,
                    Importer Import, llvm::raw_ostream *Traces);

} // namespace cudalint

#endif
