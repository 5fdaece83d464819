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

  AddCheck(Program &P, Flows &Unit, CheckerNames Configured)
      : P(P), Unit(Unit), Configured(std::move(Configured)) {}

  /// Turns the statement `call;` into `CHECK(call);`.
  RewriteResult around(const clang::CallExpr *Call,
                       const clang::Expr *Statement, const Flow &In);
  /// Adds `CHECK(Variable);` after the statement that stores a call's status.
  RewriteResult afterStore(const clang::CallExpr *Call,
                           const clang::Stmt *Statement,
                           const clang::VarDecl *Variable, const Flow &In);
  /// Adds `CHECK(cudaGetLastError());`.
  RewriteResult afterLaunch(const clang::CUDAKernelCallExpr *Launch,
                            const Flow &In);
  /// Turns `assert(call == success);` into `CHECK(call);`.
  RewriteResult insteadOfAssert(const clang::CallExpr *Call, const Flow &In);

private:
  class Draft;

  /// These are made for the first finding.
  Checkers &checkers() {
    return Discovered ? *Discovered : Discovered.emplace(P, Unit);
  }
  CheckSites &sites() { return Sites ? *Sites : Sites.emplace(P, Unit); }

  Program &P;
  Flows &Unit;
  CheckerNames Configured;
  std::optional<Checkers> Discovered;
  std::optional<CheckSites> Sites;
};

} // namespace cudalint

#endif
