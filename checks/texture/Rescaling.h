#ifndef CUDALINT_CHECKS_TEXTURE_RESCALING_H
#define CUDALINT_CHECKS_TEXTURE_RESCALING_H

#include "checks/texture/TextureFindings.h"

namespace cudalint {

/// Reports normalized reads that are scaled back wrongly or not at all, and
/// integer reads that are scaled as if they were normalized.
void checkRescaling(Program &Unit, const Textures &Known, TextureFindings &Out);

} // namespace cudalint

#endif
