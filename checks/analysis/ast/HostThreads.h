// Which code runs on a host thread of its own.

#ifndef CUDALINT_CHECKS_ANALYSIS_AST_HOSTTHREADS_H
#define CUDALINT_CHECKS_ANALYSIS_AST_HOSTTHREADS_H

#include "checks/analysis/ast/Flow.h"
#include "checks/analysis/ast/WrittenFile.h"

namespace cudalint {

bool isOpenMP(const LogicalLine &Line);

/// The OpenMP directives in front of a statement. A unit is read without
/// OpenMP, so only its text has them.
llvm::SmallVector<const LogicalLine *, 1>
openMPDirectivesOf(const clang::Stmt *S, const clang::ASTContext &Context);

/// The innermost `parallel` region in which any thread may run a statement.
const clang::Stmt *parallelRegionOf(const clang::Stmt *S, const Flow &In);

/// The lambda or function that a step starts a `std::thread` on, or null.
const clang::FunctionDecl *threadBodyOf(const FlowStep &S);

} // namespace cudalint

#endif
