#ifndef CUDALINT_RUNTIME_INPUTS_OVERLAP_H
#define CUDALINT_RUNTIME_INPUTS_OVERLAP_H

#include "runtime/inputs/Plan.h"

namespace cudalint::verify {

/// Counts the stores with which two threads of a sample write the same address.
/// Sizes that make rows overlap cause a race, in which a correct rewrite may
/// give another result.
unsigned countOverlappingStores(const Kernel &K, const Plan &P);

} // namespace cudalint::verify

#endif
