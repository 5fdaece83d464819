#ifndef CUDALINT_CHECKS_REWRITE_LEGALITY_WORKLOAD_H
#define CUDALINT_CHECKS_REWRITE_LEGALITY_WORKLOAD_H

#include "checks/analysis/ast/Layout.h"
#include "clang/AST/Stmt.h"

namespace cudalint {

/// Rough upper estimates for a statement and the functions that it calls. Each
/// branch counts, and each loop's body counts once.
struct Workload {
  /// In instructions.
  int64_t Operations = 0;
  /// If all variables and loaded values were live at once.
  int64_t Registers = 0;
  std::vector<const clang::Stmt *> Loops;
  /// It calls a function that some builds keep apart, with registers of its own
  /// that may be many.
  bool HasLargeCallee = false;
};

Workload workloadOf(const clang::Stmt *S, Layouts &Types);

} // namespace cudalint

#endif
