#ifndef CUDALINT_CHECKS_BANK_ROWFIT_H
#define CUDALINT_CHECKS_BANK_ROWFIT_H

#include "checks/analysis/warp/LaunchConfig.h"
#include "checks/rewrite/legality/TracedBody.h"

namespace cudalint {

/// From best to worst.
enum class Fit : uint8_t { Within, Unknown, Outside };

/// Whether the subscripts stay within their arrays' extents when a block is
/// run.
Fit fitOfIndices(const TracedBody &Code, const LaunchConfig &Launched,
                 llvm::ArrayRef<const clang::ArraySubscriptExpr *> Subscripts);

} // namespace cudalint

#endif
