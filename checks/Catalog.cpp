#include "checks/Catalog.h"
#include "checks/access/Waste.h"
#include "checks/pitch/PitchChecks.h"
#include "checks/texture/Checks.h"
#include "checks/unchecked/Unchecked.h"

namespace cudalint {

template <WasteKind Kind>
static std::vector<Finding> checkAccess(Program &P, OptionLookup /*Option*/) {
  return findWaste(P, Kind);
}

static constexpr Check Checks[] = {
    {"cuda-access-strided",
     "neighbouring threads touch global memory far apart", true,
     checkAccess<WasteKind::Strided>},
    {"cuda-access-float3",
     "an array of three-component vectors is moved a component at a time", true,
     checkAccess<WasteKind::Float3>},
    {"cuda-access-aos",
     "each thread touches its own element of an array of structs", true,
     checkAccess<WasteKind::ArrayOfStructs>},
    {"cuda-access-indirect",
     "an address depends on loaded data and may be scattered", false,
     checkAccess<WasteKind::Indirect>},
    {"cuda-pitch-ignored", "padded rows are treated as if they were packed",
     true, checkPitchIgnored},
    {"cuda-pitch-units",
     "bytes are used where elements are due, or the reverse", true,
     checkPitchUnits},
    {"cuda-pitch-mismatch", "a buffer is addressed with another buffer's pitch",
     true, checkPitchMismatch},
    {"cuda-texture-channels",
     "a texel format does not exist, or a fetch contradicts it", true,
     checkTextureChannels},
    {"cuda-texture-sampling",
     "a texture's settings are rejected or ignored, or a read is misscaled",
     true, checkTextureSampling},
    {"cuda-texture-reference",
     "a texture or surface reference, which CUDA 12 removed", true,
     checkTextureReferences},
    {"cuda-unchecked-call", "nothing looks at the status that a call returns",
     true, findUncheckedCalls},
    {"cuda-unchecked-launch", "nothing tests whether a launch was rejected",
     true, findUncheckedLaunches},
};

llvm::ArrayRef<Check> allChecks() { return Checks; }

llvm::ArrayRef<llvm::StringLiteral> allRewrites() {
  static constexpr llvm::StringLiteral Names[] = {
      "swap-axes",       "stage-tile",       "interleave",   "soa",
      "align",           "stage-rows",       "warp-per-row", "stage-elements",
      "pitch-copy",      "pitch-rows",       "pitch-unit",   "correct-scale",
      "spell-out-clamp", "migrate-textures", "add-check",
  };
  return Names;
}

} // namespace cudalint
