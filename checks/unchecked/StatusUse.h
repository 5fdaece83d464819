// What becomes of the status that a call returns.

#ifndef CUDALINT_CHECKS_UNCHECKED_STATUSUSE_H
#define CUDALINT_CHECKS_UNCHECKED_STATUSUSE_H

#include "checks/analysis/ast/Flow.h"

namespace cudalint {

enum class UseKind : uint8_t {
  Read,        ///< Tested, or put where other code may test it.
  Returned,    ///< Handed to the caller.
  Discarded,   ///< Thrown away on purpose, as by a cast to `void`.
  Dropped,     ///< The value of a statement.
  Ignored,     ///< Passed to a checker that never looks at it.
  NeverRead,   ///< Stored in a variable that nothing reads afterwards.
  Overwritten, ///< Stored, and on some path replaced before it is read.
  Skipped,     ///< Stored, and on some path left unread.
};

struct StatusUse {
  UseKind Outcome = UseKind::Read;
  /// The outermost expression that carries the status, or its declaration.
  const clang::Stmt *Carrier = nullptr;
  const clang::VarDecl *Variable = nullptr;
  /// For `Overwritten`, the next store. For `Skipped`, the `return` or the
  /// function's body.
  const clang::Stmt *LostAt = nullptr;
  /// For `Ignored`, the function or the macro.
  std::string Checker;
  clang::SourceLocation CheckerAt;

  bool isSeen() const {
    return Outcome == UseKind::Read || Outcome == UseKind::Returned;
  }
};

/// Follows a value through casts, local variables and the functions that it is
/// passed to. Whatever it cannot follow counts as read.
StatusUse useOf(const clang::Expr *Value, const Flow &In, Flows &Unit);

/// Whether a function may look at its parameter, beyond returning it.
bool readsParameter(const clang::FunctionDecl *Function, unsigned Number,
                    Flows &Unit);

/// Whether all that reads or writes the variable is in this function's graph.
bool isPrivate(const clang::VarDecl *Variable, const Flow &In);

/// The variable that a plain assignment stores to, or null.
const clang::VarDecl *assignedBy(const clang::Stmt *S);

/// A helper is teardown if every library call that it makes is.
bool isTeardown(const clang::FunctionDecl *Function, const Index &Functions);

/// False for a function that can only return success, or that deals with its
/// failures itself, or whose result an error hides. True for null and for one
/// that the unit does not define.
bool mayReturnFailure(const clang::FunctionDecl *Function, Flows &Unit);
/// The same under the constant arguments of one call.
bool mayReturnFailure(const clang::CallExpr *Call, Flows &Unit);

/// The variable or member that an argument lets a call fill in, or null.
const clang::ValueDecl *filledThrough(const clang::Expr *Argument);

/// Whether the branch or return after a call tests something that the call
/// fills in and that may have had a value before, as in `p = 0; cudaMalloc(&p,
/// n); if (!p)`. Unless `AnyType`, only pointers count.
bool isOutputTested(const clang::CallExpr *Call, const Flow &In, bool AnyType);

} // namespace cudalint

#endif
