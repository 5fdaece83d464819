// The checks of indices, launches and copies against the memory that is there.

#ifndef CUDALINT_CHECKS_BOUNDS_BOUNDS_H
#define CUDALINT_CHECKS_BOUNDS_BOUNDS_H

#include "checks/check/Check.h"
#include "checks/check/Faults.h"

namespace cudalint {

constexpr llvm::StringLiteral CorrectGuard = "correct-guard",
                              WidenFactor = "widen-factor",
                              RoundGridUp = "round-grid-up",
                              OptIn = "allow-shared",
                              CorrectCopy = "correct-copy";

CheckFamily boundsFamily();

std::vector<Finding> checkIndices(Program &P, OptionLookup Option);
std::vector<Finding> checkOverflows(Program &P, OptionLookup Option);
std::vector<Finding> checkLaunches(Program &P, OptionLookup Option);
std::vector<Finding> checkCopies(Program &P, OptionLookup Option);

} // namespace cudalint

#endif
