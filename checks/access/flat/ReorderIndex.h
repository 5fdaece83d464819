#ifndef CUDALINT_CHECKS_ACCESS_FLAT_REORDERINDEX_H
#define CUDALINT_CHECKS_ACCESS_FLAT_REORDERINDEX_H

#include "checks/rewrite/legality/Target.h"

namespace cudalint {

std::vector<RewriteResult> reorderIndex(const Target &Wanted);

} // namespace cudalint

#endif
