#ifndef CUDALINT_CHECKS_ACCESS_COLUMNS_ACROSSCOLUMNS_H
#define CUDALINT_CHECKS_ACCESS_COLUMNS_ACROSSCOLUMNS_H

#include "checks/rewrite/legality/Target.h"

namespace cudalint {

std::vector<RewriteResult> lanesAcrossColumns(const Target &Wanted);

} // namespace cudalint

#endif
