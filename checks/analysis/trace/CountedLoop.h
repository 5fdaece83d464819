#ifndef CUDALINT_CHECKS_ANALYSIS_TRACE_COUNTEDLOOP_H
#define CUDALINT_CHECKS_ANALYSIS_TRACE_COUNTEDLOOP_H

#include "checks/analysis/symbolic/Term.h"
#include "clang/AST/Expr.h"

namespace cudalint {

/// The source of a loop that adds to an integer in each iteration:
///
///   for (Counter = Start; Counter < Bound; Counter += Step) Body
///   while (Condition) { ...; ++Counter; }
///
/// Whether the body changes the counter too is left open. `stepOf` and
/// `tripCount` give the values, also for loops of other forms.
struct CountedLoop {
  const Loop *Traced = nullptr;
  const clang::Stmt *Body = nullptr;
  const clang::Expr *Condition = nullptr;
  const clang::Expr *Increment = nullptr;
  /// What `Increment` does after a comma.
  llvm::SmallVector<const clang::Expr *, 2> Others;
  const clang::VarDecl *Counter = nullptr;
  /// Null unless the header gives it, as the last thing that it sets up.
  const clang::Expr *Start = nullptr;
  /// Null for `++`.
  const clang::Expr *Step = nullptr;
  /// Null unless the condition is just an upper limit for the counter.
  const clang::Expr *Bound = nullptr;
  /// The condition is `Counter <= Bound`.
  bool Inclusive = false;

  /// Null for a `while`.
  const clang::ForStmt *header() const {
    return llvm::dyn_cast<clang::ForStmt>(Traced->Statement);
  }
  /// In this build, and with a counter of 32 bits or more.
  bool countsInOnes() const;
};

/// Only `Traced` is set for a loop of another form, which includes one that has
/// `Others` unless they are asked for.
CountedLoop countedLoopOf(const Loop &Traced, bool WithOthers = false);

} // namespace cudalint

#endif
