#ifndef CUDALINT_CHECKS_PITCH_FAULTS_ORIGINS_H
#define CUDALINT_CHECKS_PITCH_FAULTS_ORIGINS_H

#include "checks/analysis/trace/HostTrace.h"

namespace cudalint {

/// An expression, then what gave the variable or the parameter that it names
/// its value, and so on.
llvm::SmallVector<const clang::Expr *> originsOf(const clang::Expr *E,
                                                 const CallPath *Path);

/// The member that an expression is or was copied from, as `a.b` or by a getter
/// `a.b()`. Null if there is none.
const clang::MemberExpr *memberBehind(const clang::Expr *E,
                                      const CallPath *Path);

/// What a `<<<...>>>` launch writes for a parameter. Null for other launches.
const clang::Expr *writtenArgument(const Launch &From, unsigned Index);

} // namespace cudalint

#endif
