#ifndef CUDALINT_CHECKS_ACCESS_IMPACT_H
#define CUDALINT_CHECKS_ACCESS_IMPACT_H

#include "checks/analysis/warp/CostModel.h"
#include "checks/check/Finding.h"

namespace cudalint {

/// Whether the waste at some sites holds their kernel up.
Impact impactOf(llvm::ArrayRef<const Prediction *> Sites,
                const CostModel &Kernel);

} // namespace cudalint

#endif
