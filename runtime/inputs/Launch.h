#ifndef CUDALINT_RUNTIME_INPUTS_LAUNCH_H
#define CUDALINT_RUNTIME_INPUTS_LAUNCH_H

#include "runtime/inputs/Plan.h"

namespace cudalint::verify {

/// Evaluates the block, the grid and the shared memory, and enters them in
/// `Env`. Without a grid in the bundle, picks the smallest that leaves no
/// thread out that passes a guard. Throws an Error if CUDA would reject the
/// launch.
Geometry deriveLaunch(const Kernel &K, Environment &Env, int64_t Scale);

} // namespace cudalint::verify

#endif
