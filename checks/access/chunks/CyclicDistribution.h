#ifndef CUDALINT_CHECKS_ACCESS_CHUNKS_CYCLICDISTRIBUTION_H
#define CUDALINT_CHECKS_ACCESS_CHUNKS_CYCLICDISTRIBUTION_H

#include "checks/access/chunks/ChunkLoops.h"
#include "checks/rewrite/edit/Editor.h"
#include "checks/rewrite/edit/Style.h"

namespace cudalint {

/// Leaves a loop every `Size`th of its iterations, from `Item % Size` on.
void distributeCyclically(const ChunkLoop &L, const std::string &Item,
                          const std::string &Size, const TracedBody &Code,
                          Editor &Edits);

/// Whether `distributeCyclically` puts a plain `if` in the loop's place.
bool runsOnce(const ChunkLoop &L, const TracedBody &Code);

} // namespace cudalint

#endif
