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
  /// It has a fix that rests on code which the parse left out.
  bool NeedsWholeParse = false;
};

/// Answers a result that has only its files and its summary: with the unit's
/// imports, or with nothing if no more is wanted.
using Importer = llvm::function_ref<std::optional<Imports>(const UnitResult &)>;

/// Analyses one parse of a unit, and dumps its kernels to `Traces` if not null.
/// `Summary` is worked out, unless an earlier parse has left one there.
PassResult lintPass(const ParsedUnit &Parsed, const Unit &U,
                    const UnitChecks &Checks, const Extras &Wanted,
                    std::optional<UnitSummary> &Summary, Importer Import,
                    llvm::raw_ostream *Traces);

} // namespace cudalint

#endif
