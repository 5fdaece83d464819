// The checks of barriers, races and streams.

#ifndef CUDALINT_CHECKS_SYNC_SYNC_H
#define CUDALINT_CHECKS_SYNC_SYNC_H

#include "checks/check/Check.h"
#include "checks/check/Faults.h"

namespace cudalint {

constexpr llvm::StringLiteral AddBarrier = "add-barrier",
                              AddStream = "add-stream";

CheckFamily syncFamily();

std::vector<Finding> checkRaces(Program &P, OptionLookup Option);
std::vector<Finding> checkBarriers(Program &P, OptionLookup Option);
std::vector<Finding> checkStreams(Program &P, OptionLookup Option);

} // namespace cudalint

#endif
