// The family's checks, with their help.

#include "checks/pitch/PitchChecks.h"
#include "checks/pitch/PitchFixes.h"

namespace cudalint {

static constexpr Check Checks[] = {
    {"cuda-pitch-ignored", "padded rows are treated as if they were packed",
     "A pitched allocation pads its rows, so code that steps by the width goes "
     "wrong whenever the two differ. Step from row to row by the pitch, and "
     "copy with cudaMemcpy2D or cudaMemcpy3D.",
     Concern::Correctness, checkPitchIgnored},
    {"cuda-pitch-units",
     "bytes are used where elements are due, or the reverse",
     "A pitch always counts bytes, and a width counts bytes or elements "
     "depending on the call. Add a pitch to a char pointer, and give each call "
     "the unit that it takes.",
     Concern::Correctness, checkPitchUnits},
    {"cuda-pitch-mismatch",
     "a buffer is addressed with a pitch or a shape that is not its own",
     "Two allocations need not have the same pitch. Keep each buffer's pitch "
     "in a variable of its own, and pass it along with the pointer. A width "
     "counts along a row, and a height counts rows.",
     Concern::Correctness, checkPitchMismatch},
};

CheckFamily pitchFamily() {
  return {Checks, {PitchCopy, PitchRows, PitchUnit}};
}

} // namespace cudalint
