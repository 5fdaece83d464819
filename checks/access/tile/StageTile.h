// stage-tile. TilePlan decides which accesses move, and where to. BackwardSlice
// finds the code that another thread must run to make them.

#ifndef CUDALINT_CHECKS_ACCESS_TILE_STAGETILE_H
#define CUDALINT_CHECKS_ACCESS_TILE_STAGETILE_H

#include "checks/rewrite/legality/Target.h"

namespace cudalint {

std::vector<RewriteResult> stageTile(const Target &Wanted);
std::vector<RewriteResult> coarsenTile(const Target &Wanted);

} // namespace cudalint

#endif
