// The checks of indices, launches and copies against the memory that is there.

#ifndef CUDALINT_CHECKS_BOUNDS_BOUNDS_H
#define CUDALINT_CHECKS_BOUNDS_BOUNDS_H

#include "checks/check/Check.h"

namespace cudalint {

constexpr llvm::StringLiteral CorrectGuard = "correct-guard",
                              WidenFactor = "widen-factor",
                              RoundGridUp = "round-grid-up",
                              CorrectCopy = "correct-copy";

CheckFamily boundsFamily();

std::vector<Finding> checkIndices(Program &P, OptionLookup Option);
std::vector<Finding> checkOverflows(Program &P, OptionLookup Option);
std::vector<Finding> checkLaunches(Program &P, OptionLookup Option);
std::vector<Finding> checkCopies(Program &P, OptionLookup Option);

/// Gathers a check's findings, one for each place.
class Faults {
public:
  explicit Faults(const clang::ASTContext &Context) : Context(Context) {}

  /// Null if the place has one already.
  Finding *add(const clang::Stmt *At, std::string Message,
               const Kernel *Subject = nullptr);
  Note noteAt(const clang::Stmt *At, std::string Message) const;
  std::vector<Finding> take() { return std::move(Findings); }

private:
  const clang::ASTContext &Context;
  std::vector<Finding> Findings;
};

/// A fix that is meant to change what the program does.
Fix correction(llvm::StringRef Rewrite, std::string Title, std::string Change);

} // namespace cudalint

#endif
