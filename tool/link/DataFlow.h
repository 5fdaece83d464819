// Questions about the values in one function's summary.

#ifndef CUDALINT_TOOL_LINK_DATAFLOW_H
#define CUDALINT_TOOL_LINK_DATAFLOW_H

#include "checks/analysis/summary/Summary.h"
#include "llvm/ADT/BitVector.h"

namespace cudalint {

using StepFilter = llvm::function_ref<bool(const SummaryStep &)>;

/// All that goes into some steps: their arguments, what is stored behind those
/// and in globals, and what these are made of.
class Slice {
public:
  Slice(const FunctionSummary &Function, StepFilter IsSink);

  /// Whether a value in it is returned or filled in by the step at a position.
  bool takesFrom(size_t Step) const;
  /// Whether a pointer or an integer in it comes from the function's caller.
  /// What an object holds counts only `WithObjects`, as its class tells that.
  bool takesInput(bool WithObjects) const;
  /// Whether a sink is handed a number other than zero.
  bool hasConstant() const { return HasConstant; }
  std::vector<Symbol> globals() const;

private:
  const FunctionSummary &Function;
  llvm::BitVector Terms, Results;
  bool HasConstant = false;
};

/// Whether it returns or stores a number that follows from its arguments alone.
bool computesValue(const FunctionSummary &Function);

} // namespace cudalint

#endif
