// After an error, Clang keeps some expressions in a broken form and drops whole
// statements without a trace. The written tokens show what is gone. Each such
// piece of a host function gets a `RecoveryExpr` in its place, a *stand-in*,
// which later stages treat as a call of an unknown function:
//
//   LOG(INFO) << n;         ->  ?(const n);
//   desc.width = img.cols;  ->  ?(desc.width);
//   CHECK(cudaFree(p));     ->  ?(cudaFree(p));
//   return ns::wrap(s);     ->  return ?(s);
//
// Its operands are the parts that had no error, the objects that the lost code
// names, and the functions that it calls.

#ifndef CUDALINT_CHECKS_ANALYSIS_AST_LOSTCODE_H
#define CUDALINT_CHECKS_ANALYSIS_AST_LOSTCODE_H

#include "checks/analysis/ast/ParseRecord.h"
#include "clang/AST/Expr.h"

namespace cudalint {

/// A call that lost code makes or holds, so that nothing can judge its result.
struct LostCall {
  /// `<<<` for a launch.
  llvm::StringRef Name;
  /// Null if the name is unknown.
  const clang::FunctionDecl *Callee = nullptr;
};

struct Losses {
  /// The stand-ins cover all that is lost. They cannot where a jump is lost, or
  /// where the parser missed the function's end.
  bool IsReadable = false;
  std::vector<LostCall> Calls;
  /// A declaration with errors that lost code names, if there is one.
  const clang::NamedDecl *Broken = nullptr;
};

/// Puts the stand-ins into the body, once for each AST. A function that shows
/// no error is left alone unless it has lost a use of a broken declaration.
/// Null if it is left alone.
const Losses *standInForLostCode(const clang::FunctionDecl *Function,
                                 bool ShowsError, const ParseRecord &Parse);

/// What `standInForLostCode` found in a function or its instantiations.
llvm::SmallVector<const Losses *> lossesIn(const clang::FunctionDecl *Written);

/// Whether a place lies in a function that has lost code.
bool isAmidLostCode(clang::SourceLocation Place,
                    const clang::ASTContext &Context);

/// Whether a statement stands in for what may test the last error, as an
/// unknown `CHECK_LAUNCH()` may and `LOG(INFO) << n` does not.
bool mayBeLostCheck(const clang::Stmt *S, const clang::ASTContext &Context);

} // namespace cudalint

#endif
