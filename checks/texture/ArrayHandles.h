#ifndef CUDALINT_CHECKS_TEXTURE_ARRAYHANDLES_H
#define CUDALINT_CHECKS_TEXTURE_ARRAYHANDLES_H

#include "checks/texture/TextureFindings.h"

namespace cudalint {

/// Reports CUDA arrays that are given to a call for linear memory.
void checkArrayHandles(Program &Unit, TextureFindings &Out);

} // namespace cudalint

#endif
