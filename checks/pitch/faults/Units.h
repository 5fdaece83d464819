#ifndef CUDALINT_CHECKS_PITCH_FAULTS_UNITS_H
#define CUDALINT_CHECKS_PITCH_FAULTS_UNITS_H

#include "checks/pitch/faults/RowUses.h"

namespace cudalint {

/// A width, height or pitch that a call was given in the wrong unit.
struct WrongUnit {
  enum Kind : uint8_t { NeedsBytes, NeedsElements, NeedsRows };

  Kind Needs = NeedsBytes;
  /// Such as "width", "height" or "pitch".
  llvm::StringRef Role;
  Operand Given;
  const clang::CallExpr *Call = nullptr;
  const CallPath *Path = nullptr;
  int64_t ElementSize = 0;
  /// The elements' type and a pointer to them, where the source has them.
  clang::QualType Element;
  const clang::Expr *Pointer = nullptr;
  /// The allocation that shows the mistake, if one does.
  const Allocation *Buffer = nullptr;
  /// For the width of an allocation: the use that outgrows it.
  const clang::Expr *Witness = nullptr;
};

std::vector<WrongUnit> findWrongUnits(Program &Unit,
                                      llvm::ArrayRef<RowUse> Uses);

/// Pointer arithmetic that scales a pitch wrongly.
struct WrongStep {
  const Step *Taken = nullptr;
  LaunchContext Where;
  const Allocation *Buffer = nullptr;
  /// What the pitch was divided by: 1 if it is still in bytes.
  int64_t Divisor = 1;
  /// The division, where `Divisor` need not divide a pitch.
  const clang::Expr *Inexact = nullptr;
};

std::vector<WrongStep> findWrongSteps(Program &Unit);

/// How a step scales a pitch wrongly, if it does. `Pitch` counts bytes.
std::optional<WrongStep> judgeStep(const Step &Taken, const Term *Pitch,
                                   Pitches &View, Program &Unit);

/// A wrong step by the pitch of a `cudaPitchedPtr`, wherever it was allocated.
struct WrongPitchedStep {
  const clang::Expr *Site = nullptr;
  const CallPath *Path = nullptr;
  LaunchContext Where;
  /// The `cudaPitchedPtr`, as the code names it.
  std::string Name;
  clang::QualType Element;
  /// As in `WrongStep`.
  int64_t Divisor = 1;
};

std::vector<WrongPitchedStep> findWrongPitchedSteps(Program &Unit);

/// An access in a row whose column is added to a `char` pointer unscaled.
struct UnscaledColumn {
  const Kernel *Subject = nullptr;
  const Access *Made = nullptr;
};

std::vector<UnscaledColumn> findUnscaledColumns(Program &Unit);

} // namespace cudalint

#endif
