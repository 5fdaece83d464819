// The add-check rewrite: hands a status to the project's checker.

#ifndef CUDALINT_CHECKS_REWRITE_ADDCHECK_H
#define CUDALINT_CHECKS_REWRITE_ADDCHECK_H

#include "checks/rewrite/Checkers.h"
#include "checks/rewrite/Fix.h"

namespace cudalint {

class Program;

/// The name of the checker to use for a kind of status, where one is set.
using CheckerNames = llvm::DenseMap<const StatusKind *, std::string>;

class AddCheck {
public:
  static constexpr llvm::StringLiteral Name = "add-check";

  AddCheck(Program &P, Flows &Unit, CheckerNames Configured)
      : P(P), Unit(Unit), Configured(std::move(Configured)) {}

  /// Turns the statement `call;` into `CHECK(call);`.
  RewriteResult around(const clang::Expr *Statement, const Flow &In);
  /// Adds `CHECK(Status);` after a statement.
  RewriteResult after(const clang::Stmt *Statement, llvm::StringRef Status,
                      const StatusKind &Kind, const Flow &In);
  /// Turns `assert(call == success);` into `CHECK(call);`.
  RewriteResult insteadOfAssert(const clang::CallExpr *Call, const Flow &In);

private:
  class Draft;

  Program &P;
  Flows &Unit;
  CheckerNames Configured;
  std::optional<Checkers> Discovered;
  /// The checker that is added to a file which has none.
  std::map<std::pair<const StatusKind *, clang::FileID>, Edit> Definitions;
};

} // namespace cudalint

#endif
