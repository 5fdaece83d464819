#ifndef CUDALINT_TOOL_WORKER_CALLABLES_H
#define CUDALINT_TOOL_WORKER_CALLABLES_H

#include "tool/worker/Locator.h"

namespace cudalint {

class Program;

/// The unit's device lambdas and functors. The checks see one only through a
/// kernel that calls it, and so not if a library such as Thrust launches it.
std::vector<Callable> deviceCallables(Program &P, Locator &Places);

} // namespace cudalint

#endif
