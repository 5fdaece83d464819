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

/// Answers a unit's summary with its imports, or with nothing if the summary is
/// all that is wanted.
using Importer =
    llvm::function_ref<std::optional<Imports>(const UnitSummary &)>;

/// Analyses one parse of a unit, and dumps its kernels to `Traces` if not null.
PassResult lintPass(const ParsedUnit &Parsed, const Unit &U,
                    const UnitChecks &Checks, Extras Wanted, Importer Import,
                    llvm::raw_ostream *Traces);

} // namespace cudalint

#endif
