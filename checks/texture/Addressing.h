#ifndef CUDALINT_CHECKS_TEXTURE_ADDRESSING_H
#define CUDALINT_CHECKS_TEXTURE_ADDRESSING_H

#include "checks/texture/TextureFindings.h"

namespace cudalint {

/// Reads that the texture's memory does not allow, and counts of elements where
/// a texture or a surface takes bytes.
void checkAddressing(Program &Unit, const Textures &Known,
                     TextureFindings &Out);

} // namespace cudalint

#endif
