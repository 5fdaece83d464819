#ifndef CUDALINT_CHECKS_ACCESS_SCRATCH_TRANSPOSEBUFFER_H
#define CUDALINT_CHECKS_ACCESS_SCRATCH_TRANSPOSEBUFFER_H

#include "checks/rewrite/legality/Target.h"

namespace cudalint {

std::vector<RewriteResult> transposeBuffer(const Target &Wanted);

} // namespace cudalint

#endif
