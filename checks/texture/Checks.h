#ifndef CUDALINT_CHECKS_TEXTURE_CHECKS_H
#define CUDALINT_CHECKS_TEXTURE_CHECKS_H

#include "checks/check/Check.h"

namespace cudalint {

CheckFamily textureFamily();

std::vector<Finding> checkTextureChannels(Program &Unit, OptionLookup Option);
std::vector<Finding> checkTextureSampling(Program &Unit, OptionLookup Option);
std::vector<Finding> checkTextureReferences(Program &Unit, OptionLookup Option);

} // namespace cudalint

#endif
