// The checks for errors that nothing looks at.

#ifndef CUDALINT_CHECKS_UNCHECKED_UNCHECKED_H
#define CUDALINT_CHECKS_UNCHECKED_UNCHECKED_H

#include "checks/check/Check.h"

namespace cudalint {

CheckFamily errorFamily();

std::vector<Finding> findUncheckedCalls(Program &P, OptionLookup Option);
std::vector<Finding> findUncheckedLaunches(Program &P, OptionLookup Option);

} // namespace cudalint

#endif
