// The add-check rewrite: hands a status to the project's checker.
//
//   cudaMalloc(&p, n);  ->  CHECK(cudaMalloc(&p, n));

#ifndef CUDALINT_CHECKS_UNCHECKED_ADDCHECK_H
#define CUDALINT_CHECKS_UNCHECKED_ADDCHECK_H

#include "checks/rewrite/edit/Fix.h"
#include "checks/unchecked/CheckSites.h"

namespace cudalint {

/// The name of the checker to use for a kind of status, where one is set.
using CheckerNames = llvm::DenseMap<const StatusKind *, std::string>;

class AddCheck {
public:
  static constexpr llvm::StringLiteral Name = "add-check";

  AddCheck(Program &P, CheckerNames Configured)
      : P(P), Configured(std::move(Configured)) {}

  /// Turns the statement `call;` into `CHECK(call);`.
  RewriteResult around(const clang::CallExpr *Call,
                       const clang::Expr *Statement, const Flow &In) const;
  /// Adds `CHECK(Variable);` after the statement that stores a call's status.
  RewriteResult afterStore(const clang::CallExpr *Call,
                           const clang::Stmt *Statement,
                           const clang::VarDecl *Variable,
                           const Flow &In) const;
  /// Adds `CHECK(cudaGetLastError());` after a launch, or a call that makes
  /// one.
  RewriteResult afterLaunch(const clang::CallExpr *Launch,
                            const Flow &In) const;
  /// Turns `assert(call == success);` into `CHECK(call);`.
  RewriteResult insteadOfAssert(const clang::CallExpr *Call,
                                const Flow &In) const;

private:
  class Draft;

  Checkers &checkers() const { return P.memo<Checkers>(); }
  CheckSites &sites() const { return P.memo<CheckSites>(); }

  Program &P;
  CheckerNames Configured;
};

} // namespace cudalint

#endif
