// Failures that a program expects and lives with.

#ifndef CUDALINT_CHECKS_UNCHECKED_TOLERATED_H
#define CUDALINT_CHECKS_UNCHECKED_TOLERATED_H

#include "checks/analysis/ast/Flow.h"
#include "checks/analysis/summary/Summary.h"

namespace cudalint {

/// The sign that the program goes on when a call fails, although it may not
/// always look at the status. Empty if there is none.
llvm::StringRef whyExpectedToFail(const clang::CallExpr *Call, const Flow &In);

/// Follows the errors that a unit has dealt with, and that the runtime still
/// keeps as the last one, through callers and callees.
class StaleErrors {
public:
  StaleErrors(Flows &Unit, const Imports &Imported);

  /// The call whose error may be left when a call or a launch is made, or null.
  const clang::CallExpr *at(const clang::Stmt *Call) const {
    return Stale.lookup(Call);
  }
  bool isLeftBy(const clang::FunctionDecl *Definition) const {
    return Leaving.contains(Definition);
  }

private:
  /// `Cause` has left its error when `From` returns. True if the function may
  /// return with it.
  bool spread(const clang::CallExpr *From, const clang::CallExpr *Cause,
              const Flow &In, bool Branches);
  Meaning mark(const FlowStep &S, const clang::CallExpr *Cause);
  bool outlives(const clang::FunctionDecl *Callee);

  Flows &Unit;
  llvm::DenseMap<const clang::Stmt *, const clang::CallExpr *> Stale;
  /// The functions that may return with such an error, and not as their status.
  llvm::MapVector<const clang::FunctionDecl *, const clang::CallExpr *> Leaving;
  llvm::DenseSet<const Flow *> Entered;
  llvm::DenseMap<const Flow *, bool> Outlives;
};

} // namespace cudalint

#endif
