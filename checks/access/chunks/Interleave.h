// interleave. ChunkLoops proves that a loop's iterations may run in any order,
// and CyclicDistribution deals them out.

#ifndef CUDALINT_CHECKS_ACCESS_CHUNKS_INTERLEAVE_H
#define CUDALINT_CHECKS_ACCESS_CHUNKS_INTERLEAVE_H

#include "checks/rewrite/legality/Target.h"

namespace cudalint {

std::vector<RewriteResult> interleave(const Target &Wanted);

} // namespace cudalint

#endif
