#ifndef CUDALINT_RUNTIME_INJECT_KERNELTIMES_H
#define CUDALINT_RUNTIME_INJECT_KERNELTIMES_H

#include "runtime/base/Files.h"

namespace cudalint::verify {

/// From now on, adds the time of the program's kernels to a file: lines of a
/// symbol, a number of launches and their nanoseconds.
void logKernelTimes(void *Cupti, const fs::path &File);

} // namespace cudalint::verify

#endif
