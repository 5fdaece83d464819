// All checks, for the front ends. Each family's folder defines its own.

#ifndef CUDALINT_CHECKS_CATALOG_H
#define CUDALINT_CHECKS_CATALOG_H

#include "checks/check/Check.h"

namespace cudalint {

llvm::ArrayRef<Check> allChecks();

/// Null if there is no such check.
const Check *findCheck(llvm::StringRef Name);

/// The names that fixes go by.
llvm::SmallVector<llvm::StringRef> allRewrites();

/// What is wrong with setting `check-name.Option` to a value, and what may have
/// been meant. Empty if nothing is.
std::string problemWithOption(llvm::StringRef Key, llvm::StringRef Value);

} // namespace cudalint

#endif
