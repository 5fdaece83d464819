// The family's checks, with their help and options.

#include "checks/access/Rewrites.h"
#include "checks/access/Waste.h"
#include "checks/check/CheckOptions.h"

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
};

CheckFamily accessFamily() { return {Checks, accessRewrites()}; }

} // namespace cudalint
