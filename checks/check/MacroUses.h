#ifndef CUDALINT_CHECKS_CHECK_MACROUSES_H
#define CUDALINT_CHECKS_CHECK_MACROUSES_H

#include "checks/check/Finding.h"
#include "clang/AST/ASTContext.h"

namespace cudalint {

/// Takes the suppressed uses from the sites of a finding in a macro's body.
/// True if that leaves none, so that the finding is suppressed too.
bool dropSuppressedUses(
    Finding &F, const clang::ASTContext &Context,
    llvm::function_ref<bool(clang::SourceLocation)> IsSuppressed);

} // namespace cudalint

#endif
