#ifndef CUDALINT_CHECKS_REWRITE_STEPS_LAUNCHEDITS_H
#define CUDALINT_CHECKS_REWRITE_STEPS_LAUNCHEDITS_H

#include "checks/analysis/Program.h"
#include "checks/rewrite/edit/Editor.h"

namespace cudalint {

/// Makes every launch of a kernel what `Draft.Launch` says, or refuses. It
/// covers `Lanes`, and `Tile` with or without a swap.
void changeLaunches(Program &Unit, const Kernel &Subject, Fix &Draft,
                    Editor &Edits);

} // namespace cudalint

#endif
