#ifndef CUDALINT_CHECKS_BANK_BANKS_H
#define CUDALINT_CHECKS_BANK_BANKS_H

#include "checks/check/Check.h"
#include "checks/rewrite/legality/Target.h"

namespace cudalint {

constexpr llvm::StringLiteral PadShared = "pad-shared";

CheckFamily bankFamily();

/// Pads the rows of the array that the target's accesses conflict in.
RewriteResult padShared(const Target &Wanted);

} // namespace cudalint

#endif
