#ifndef CUDALINT_CHECKS_REWRITE_STEPS_GUARDS_H
#define CUDALINT_CHECKS_REWRITE_STEPS_GUARDS_H

#include "checks/analysis/symbolic/Polynomial.h"

namespace cudalint {

/// The values that a guard keeps `Index` below. They are the same for all
/// threads. A grid-stride loop's counter stands for its start.
std::vector<Polynomial> limitsOf(const Polynomial &Index, const Term *Guard);

/// Looks through conversions between integers of 32 bits and more, which change
/// no valid index.
const Term *withoutWidening(const Term *Value);

} // namespace cudalint

#endif
