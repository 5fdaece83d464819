#ifndef CUDALINT_CHECKS_ACCESS_ROWS_REDUCTIONS_H
#define CUDALINT_CHECKS_ACCESS_ROWS_REDUCTIONS_H

#include "checks/access/rows/RowLoops.h"

namespace cudalint {

/// Something that a loop folds each iteration's value into.
struct Reduction {
  enum Kind : uint8_t { Sum, Extremum };

  Kind Folds = Sum;
  /// A local variable, or memory whose address the loop does not change.
  const clang::Expr *Accumulator = nullptr;
  /// Each place where a folding statement names it.
  std::vector<const clang::Expr *> Mentions;
  /// For an extremum: "max", "fminf" or the like.
  std::string Function;
};

struct Reductions {
  std::vector<Reduction> Found;
  /// Why the iterations depend on each other in some other way. Empty if they
  /// do not.
  std::string WhyRefused;
};

Reductions findReductions(const RowLoop &Loop,
                          const clang::FunctionDecl *Holder);

/// Calls `Visit` for each statement under `S` whose value is not used, with the
/// statement that holds it.
void forEachSimpleStatement(
    const clang::Stmt *S,
    llvm::function_ref<void(const clang::Stmt *, const clang::Stmt *)> Visit);

} // namespace cudalint

#endif
