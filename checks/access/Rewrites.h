#ifndef CUDALINT_CHECKS_ACCESS_REWRITES_H
#define CUDALINT_CHECKS_ACCESS_REWRITES_H

#include "checks/check/Finding.h"
#include "checks/rewrite/legality/Target.h"

namespace cudalint {

/// What each rewrite makes of the target, the preferred fix first. A rewrite
/// that is not meant for the target gives nothing.
std::vector<RewriteResult> offerRewrites(const Target &Wanted,
                                         FixesWanted Which);

std::vector<llvm::StringRef> accessRewrites();

/// The macros that guard the device code which these rewrites add to a file.
std::vector<llvm::StringRef> helperGuards();

} // namespace cudalint

#endif
