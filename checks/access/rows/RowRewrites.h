// The rewrites for a thread that loops along its own row. RowLoops finds the
// loops, RowTiles the rows that can move ahead of their use, and RowText writes
// the new loop beside the original.

#ifndef CUDALINT_CHECKS_ACCESS_ROWS_ROWREWRITES_H
#define CUDALINT_CHECKS_ACCESS_ROWS_ROWREWRITES_H

#include "checks/rewrite/edit/Placement.h"
#include "checks/rewrite/legality/Target.h"

namespace cudalint {

/// What stage-rows adds to a file.
extern const Helper CopyRows;

std::vector<RewriteResult> vectorize(const Target &Wanted);
std::vector<RewriteResult> stageRows(const Target &Wanted);
std::vector<RewriteResult> warpPerRow(const Target &Wanted);

} // namespace cudalint

#endif
