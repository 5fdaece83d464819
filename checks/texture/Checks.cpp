// The family's checks, with their help.

#include "checks/texture/Checks.h"
#include "checks/texture/MigrateTextures.h"
#include "checks/texture/TextureSettings.h"

namespace cudalint {

static constexpr Check Checks[] = {
    {"cuda-texture-channels",
     "a texel format does not exist, or a fetch or a copy contradicts it",
     "A texel has one, two or four channels; any other format compiles and "
     "then fails at run time. Pad three components to four, and fetch the type "
     "that the texture holds. An array is not linear memory, and has its own "
     "calls.",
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
};

CheckFamily textureFamily() {
  return {Checks, {CorrectScale, SpellOutClamp, MigrateTextures}};
}

} // namespace cudalint
