#include "checks/Catalog.h"
#include "checks/access/Waste.h"
#include "checks/options/CheckOptions.h"
#include "checks/pitch/PitchChecks.h"
#include "checks/texture/Checks.h"
#include "checks/unchecked/Unchecked.h"

namespace cudalint {

template <WasteKind Kind>
static std::vector<Finding> checkAccess(Program &P, OptionLookup Option) {
  return findWaste(P, Kind,
                   parseThreshold(Option(ThresholdOption).value_or(""))
                       .value_or(WastefulRatio));
}

static constexpr CheckOption AccessOptions[] = {
    {ThresholdOption, "1.9",
     "report an access from this many times the ideal sectors",
     expectsThreshold},
};

static constexpr CheckOption CheckMacro = {
    "CheckMacro", "", "the checkers that fixes use, as NAME or TYPE=NAME",
    expectsCheckers};

static constexpr CheckOption CallOptions[] = {
    CheckMacro,
    {"IgnoredFunctions", "", "globs of functions whose status does not matter",
     expectsGlobs},
    {"ReportTeardown", "false", "report teardown too", expectsFlag},
};

static constexpr CheckOption LaunchOptions[] = {
    CheckMacro,
    {"ReportExported", "false",
     "also report launches that callers in other files might check",
     expectsFlag},
};

static constexpr Check Checks[] = {
    {"cuda-access-strided",
     "neighbouring threads touch global memory far apart",
     "Global memory is served in 32-byte sectors, so a warp whose threads are "
     "far apart fetches bytes that it does not use. Let threadIdx.x walk the "
     "dimension that is contiguous in memory, or stage the data in shared "
     "memory. Caches hide some of the waste, so time the change.",
     Concern::Performance, checkAccess<WasteKind::Strided>, AccessOptions},
    {"cuda-access-float3",
     "an array of three-component vectors is moved a component at a time",
     "There is no 12-byte load, so each component's access touches three times "
     "the sectors that it needs. Use an array for each component, or four "
     "components. The cache often absorbs this waste, so time the change.",
     Concern::Performance, checkAccess<WasteKind::Float3>, AccessOptions},
    {"cuda-access-aos",
     "each thread touches its own element of an array of structs",
     "The other fields lie between those that the warp wants, and are fetched "
     "with them. Keep an array for each field, or align a struct of 8 or 16 "
     "bytes to its size so that it moves in one instruction.",
     Concern::Performance, checkAccess<WasteKind::ArrayOfStructs>,
     AccessOptions},
    {"cuda-access-indirect",
     "an address depends on loaded data and may be scattered",
     "The cost depends on the data, up to a sector for each thread. If a "
     "profile confirms it, sort the indices so that neighbouring threads get "
     "nearby ones, or keep a small table in shared memory.",
     Concern::Performance, checkAccess<WasteKind::Indirect>, AccessOptions,
     /*OnByDefault=*/false},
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
    {"cuda-pitch-mismatch", "a buffer is addressed with another buffer's pitch",
     "Two allocations need not have the same pitch. Keep each buffer's pitch "
     "in a variable of its own, and pass it along with the pointer.",
     Concern::Correctness, checkPitchMismatch},
    {"cuda-texture-channels",
     "a texel format does not exist, or a fetch contradicts it",
     "A texel has one, two or four channels; any other format compiles and "
     "then fails at run time. Pad three components to four, and fetch the type "
     "that the texture holds.",
     Concern::Correctness, checkTextureChannels},
    {"cuda-texture-sampling",
     "a texture's settings are rejected or ignored, or a read is misscaled",
     "Some combinations of filter, read and address mode fail when the texture "
     "is created, and others silently do something else. Choose modes that "
     "suit the texel type and the coordinates, and scale a normalized read by "
     "the type's largest value.",
     Concern::Correctness, checkTextureSampling},
    {"cuda-texture-reference",
     "a texture or surface reference, which CUDA 12 removed",
     "Code with texture or surface references does not compile from CUDA 12 "
     "on. Create a texture or surface object, and pass it to the kernel.",
     Concern::Correctness, checkTextureReferences},
    {"cuda-unchecked-call", "nothing looks at the status that a call returns",
     "After a failure that nothing notices, the program goes on with wrong "
     "data, or fails far from the cause. Test the status, or cast the call to "
     "void if it does not matter.",
     Concern::ErrorHandling, findUncheckedCalls, CallOptions},
    {"cuda-unchecked-launch", "nothing tests whether a launch was rejected",
     "After a rejected launch the kernel has not run, and yet "
     "cudaDeviceSynchronize succeeds. Test the result of cudaGetLastError "
     "after the launch.",
     Concern::ErrorHandling, findUncheckedLaunches, LaunchOptions},
};

llvm::ArrayRef<Check> allChecks() { return Checks; }

const Check *findCheck(llvm::StringRef Name) {
  const Check *Found =
      llvm::find_if(Checks, [&](const Check &C) { return C.Name == Name; });
  return Found == std::end(Checks) ? nullptr : Found;
}

llvm::ArrayRef<llvm::StringLiteral> allRewrites() {
  static constexpr llvm::StringLiteral Names[] = {
      "swap-axes",       "stage-tile",       "interleave",   "soa",
      "align",           "stage-rows",       "warp-per-row", "stage-elements",
      "pitch-copy",      "pitch-rows",       "pitch-unit",   "correct-scale",
      "spell-out-clamp", "migrate-textures", "add-check",    "vectorize",
  };
  return Names;
}

} // namespace cudalint
