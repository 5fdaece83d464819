// What stands around a statement, and how control can leave it.

#ifndef CUDALINT_CHECKS_ANALYSIS_AST_JUMPS_H
#define CUDALINT_CHECKS_ANALYSIS_AST_JUMPS_H

#include "clang/AST/Decl.h"
#include "clang/AST/ParentMap.h"

namespace cudalint {

/// For a function's body and a constructor's initializers. It is built once.
const clang::ParentMap &parentsIn(const clang::FunctionDecl *Function);

/// Whether `Inner` is `Outer` or lies under it.
bool holds(const clang::Stmt *Outer, const clang::Stmt *Inner,
           const clang::ParentMap &Parents);

bool isLoop(const clang::Stmt *S);

/// The loop, switch or lambda at which a `break`, `continue`, `return` or
/// `goto` stops. Null if it may go anywhere in the function, or leave it.
const clang::Stmt *targetOf(const clang::Stmt *Jump,
                            const clang::ParentMap &Parents);

/// The jumps in a statement that may leave it. A loop's own do not.
std::vector<const clang::Stmt *> exitsFrom(const clang::Stmt *S);

} // namespace cudalint

#endif
