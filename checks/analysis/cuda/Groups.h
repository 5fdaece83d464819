#ifndef CUDALINT_CHECKS_ANALYSIS_CUDA_GROUPS_H
#define CUDALINT_CHECKS_ANALYSIS_CUDA_GROUPS_H

#include "checks/analysis/symbolic/Terms.h"
#include "clang/AST/DeclCXX.h"

namespace cudalint {

/// A thread's position in its block, counted along x, then y, then z.
const Term *rankInBlock(Terms &T);

/// What a query of a cooperative group returns, such as `thread_rank` or
/// `group_index`: one term, or three for a `dim3`. Empty if it is not known.
llvm::SmallVector<const Term *, 3>
queryGroup(Terms &T, const clang::CXXRecordDecl *Group, llvm::StringRef Query);

} // namespace cudalint

#endif
