#ifndef CUDALINT_CHECKS_ANALYSIS_HOST_SUMMARYWRITER_H
#define CUDALINT_CHECKS_ANALYSIS_HOST_SUMMARYWRITER_H

#include "checks/analysis/summary/Summary.h"
#include "checks/analysis/trace/Interpreter.h"

namespace cudalint {

/// A step whose values are still terms.
struct RecordedStep {
  SummaryStep Step;
  /// Null where there is none.
  std::vector<const Term *> Arguments;
  /// What the callee can see of the function's stores so far.
  Store::Changes Memory;
  /// The symbols that stand for what the callee leaves, and returns.
  Store::Changes Outputs;
  const Term *Result = nullptr;
  /// The `Id` of the first term that was made after the step began.
  unsigned FirstLaterTerm = 0;
};

struct RecordedRun {
  /// The symbols that the function was given.
  std::vector<const Term *> Arguments;
  std::vector<RecordedStep> Steps;
};

/// Whether a term is the address of a variable that outlives any call.
bool isGlobal(const Term *Address);

/// Sets a summary's terms and steps.
void writeSummary(const RecordedRun &Run, Store &Objects, Arena &Shared,
                  FunctionSummary &Into);

} // namespace cudalint

#endif
