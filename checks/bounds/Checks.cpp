// The family's checks, with their help.

#include "checks/bounds/Bounds.h"

namespace cudalint {

static constexpr Check Checks[] = {
    {"cuda-bounds-index", "a thread's index is outside its allocation or array",
     "The access reads other data or corrupts it, and seldom faults. A grid "
     "that is rounded up "
     "has threads beyond the data, which a guard such as 'if (i < n)' must "
     "stop.",
     Concern::Correctness, checkIndices},
    {"cuda-bounds-overflow",
     "an offset or a size is worked out in 32 bits and can be larger",
     "A product of two ints is an int, whatever it is then assigned to. Cast "
     "its first factor "
     "to a 64-bit type.",
     Concern::Correctness, checkOverflows},
    {"cuda-bounds-launch",
     "a launch is over a limit, or too small for its work",
     "A block has at most 1024 threads, a grid is at most 65535 blocks high "
     "and deep, and more "
     "than 48 KiB of shared memory takes cudaFuncSetAttribute. Round a grid "
     "up, and give "
     "dynamic shared memory in bytes.",
     Concern::Correctness, checkLaunches},
    {"cuda-bounds-copy", "a copy's size or direction contradicts its buffers",
     "Sizes are in bytes, and the direction must say where the two pointers "
     "lie. Kernels and "
     "cudaMemset cannot reach memory from malloc, new or the stack.",
     Concern::Correctness, checkCopies},
};

CheckFamily boundsFamily() {
  return {Checks, {CorrectGuard, WidenFactor, RoundGridUp, OptIn, CorrectCopy}};
}

} // namespace cudalint
