#ifndef CUDALINT_CHECKS_REWRITE_CHUNKTURNS_H
#define CUDALINT_CHECKS_REWRITE_CHUNKTURNS_H

#include "checks/rewrite/BodyText.h"
#include "checks/rewrite/ChunkLoops.h"

namespace cudalint {

/// Leaves a loop every `Size`th of its iterations, from `Item % Size` on.
void takeTurns(const ChunkLoop &L, const std::string &Item,
               const std::string &Size, const TracedBody &Code, BodyText &Text,
               Editor &Edits);

/// Whether `takeTurns` puts a plain `if` in the loop's place.
bool runsOnce(const ChunkLoop &L, const TracedBody &Code);

} // namespace cudalint

#endif
