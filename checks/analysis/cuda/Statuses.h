// What the CUDA libraries' status types and status-returning functions mean.

#ifndef CUDALINT_CHECKS_ANALYSIS_CUDA_STATUSES_H
#define CUDALINT_CHECKS_ANALYSIS_CUDA_STATUSES_H

#include "clang/AST/Expr.h"
#include <cstdint>

namespace cudalint {

/// One library's status type. In each of them success is 0.
struct StatusKind {
  llvm::StringLiteral Type;
  llvm::StringLiteral Success;
  /// The function that returns a status's text, or "" if there is none.
  llvm::StringLiteral Describe;
  /// The customary name of a macro that checks it.
  llvm::StringLiteral Macro;
  /// Positive values are no failures.
  bool HasWarnings = false;
};

llvm::ArrayRef<StatusKind> statusKinds();
/// `cudaError_t`, the only kind that `cudaGetLastError` keeps.
const StatusKind &runtimeStatus();
/// Null if the type is no status.
const StatusKind *statusKindOf(clang::QualType Type);

enum class CallRole : uint8_t {
  Work,
  Fetch,    ///< Returns the runtime's last error and clears it.
  Peek,     ///< Returns the last error and keeps it.
  Query,    ///< Changes nothing, and may be called only to flush a queue.
  Wait,     ///< Reports the faults of running kernels, but no rejected launch.
  Probe,    ///< Fails on healthy systems, as for want of a feature.
  Teardown, ///< Releases a resource.
};

/// `Work` for null and for functions that no library declares.
CallRole roleOf(const clang::FunctionDecl *Function);

/// The statement as a call that returns a status, or null.
const clang::CallExpr *asStatusCall(const clang::Stmt *S);

/// The callee's name without the version suffix that a header's macro adds.
std::string calleeName(const clang::CallExpr *Call,
                       const clang::ASTContext &Context);

/// Whether the code is part of an argument of `assert`.
bool isInsideAssert(const clang::Stmt *S, const clang::ASTContext &Context);

} // namespace cudalint

#endif
