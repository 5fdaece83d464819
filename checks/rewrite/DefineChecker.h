#ifndef CUDALINT_CHECKS_REWRITE_DEFINECHECKER_H
#define CUDALINT_CHECKS_REWRITE_DEFINECHECKER_H

#include "checks/analysis/Statuses.h"
#include "checks/rewrite/Fix.h"

namespace cudalint {

/// Defines a macro that prints a failure and exits, after the includes that
/// open a file. The edit is the same for every place in the file, so that fixes
/// can share it.
Edit defineChecker(llvm::StringRef Name, const StatusKind &Kind,
                   clang::FileID File, const clang::ASTContext &Context);

} // namespace cudalint

#endif
