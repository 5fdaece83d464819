#ifndef CUDALINT_CHECKS_UNCHECKED_ERRORSUMMARY_H
#define CUDALINT_CHECKS_UNCHECKED_ERRORSUMMARY_H

#include "checks/unchecked/LastError.h"
#include "checks/unchecked/Tolerated.h"

namespace cudalint {

/// Fills in what a unit's summary says of errors.
class ErrorSummariser {
public:
  /// `Externals` are the functions that the unit calls and does not define.
  ErrorSummariser(Flows &Unit,
                  llvm::ArrayRef<const clang::FunctionDecl *> Externals);

  void describe(const clang::FunctionDecl *Definition, Export &Into);
  void describe(const clang::FunctionDecl *Declaration, External &Into);

private:
  /// The errors that may be waiting when a function returns.
  struct Left {
    const clang::CUDAKernelCallExpr *Launch = nullptr;
    bool IsWaitedFor = false;
    llvm::SmallSetVector<const clang::FunctionDecl *, 4> Externals;
  };
  const Left &leftBy(const clang::FunctionDecl *Definition);
  void judge(const FlowStep &S, const Flow &In);

  Flows &Unit;
  Imports Nothing, NoChecks;
  /// What the checks see without imports, and if no external function tests.
  LastError Presumed, Worst;
  StaleErrors Stale;
  std::map<const clang::FunctionDecl *, Left> Leavings;
  llvm::DenseMap<const clang::FunctionDecl *, ErrorFate> Fates;
  /// Externals whose status is lost, and that may run after an unchecked error.
  Index::FunctionSet StatusLost, Following;
  /// The functions that do not check all their own launches and calls.
  Index::FunctionSet Lax;
};

} // namespace cudalint

#endif
