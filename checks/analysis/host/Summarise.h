#ifndef CUDALINT_CHECKS_ANALYSIS_HOST_SUMMARISE_H
#define CUDALINT_CHECKS_ANALYSIS_HOST_SUMMARISE_H

#include "checks/analysis/host/CallGraph.h"
#include "checks/analysis/trace/Interpreter.h"

namespace cudalint {

/// Writes the summaries of a unit's host functions, each once.
class Summariser {
public:
  Summariser(clang::ASTContext &Context, const CallGraph &Calls)
      : Shared(Context), Calls(Calls) {}

  const FunctionSummary &of(const clang::FunctionDecl *Definition);

  /// What it would take to run the function with all that it calls.
  uint64_t stepsOf(const clang::FunctionDecl *Definition);
  /// Whether a caller that is short of steps does better with the summary.
  bool isLarge(const clang::FunctionDecl *Definition);

  /// Whether one of the summaries so far covers a call of the function.
  bool isInlined(const clang::FunctionDecl *Definition) const {
    return Inlined.contains(Definition);
  }

private:
  class Recorder;
  struct Entry {
    FunctionSummary Summary;
    uint64_t Steps = 0;
  };

  const Entry &entryOf(const clang::FunctionDecl *Definition);

  Arena Shared;
  const CallGraph &Calls;
  std::map<const clang::FunctionDecl *, Entry> Known;
  llvm::DenseSet<const clang::FunctionDecl *> Inlined;
  /// Set once a function has proved too large to inline all that it calls.
  bool SparesLargeCallees = false;
};

} // namespace cudalint

#endif
