#ifndef CUDALINT_CHECKS_REWRITE_STEPS_REGRIDDING_H
#define CUDALINT_CHECKS_REWRITE_STEPS_REGRIDDING_H

#include "checks/analysis/Program.h"
#include "checks/analysis/trace/KernelTrace.h"
#include "checks/rewrite/edit/Editor.h"

namespace cudalint {

/// For a fix that covers the data with other blocks, as `Draft.Launch` says.
/// Refuses a kernel that would notice, and adds what that takes for granted.
void requireAnyGrid(Program &Unit, const Kernel &Subject,
                    const KernelTrace &Trace, Fix &Draft, Editor &Edits);

} // namespace cudalint

#endif
