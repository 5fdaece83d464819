#ifndef CUDALINT_CHECKS_REWRITE_LEGALITY_TRACEDBODY_H
#define CUDALINT_CHECKS_REWRITE_LEGALITY_TRACEDBODY_H

#include "checks/analysis/ast/Jumps.h"
#include "checks/analysis/trace/KernelTrace.h"
#include "checks/rewrite/legality/Target.h"

namespace cudalint {

/// A kernel's statements together with what its trace says of them.
class TracedBody {
public:
  TracedBody(const Kernel &Subject, const KernelTrace &Trace);

  const clang::FunctionDecl *function() const { return Function; }
  const clang::CompoundStmt *body() const { return Body; }
  const KernelTrace &trace() const { return Trace; }

  const clang::Stmt *parent(const clang::Stmt *S) const {
    return Parents.getParent(S);
  }
  /// Whether `Inner` is `Outer` or a part of it.
  bool holds(const clang::Stmt *Outer, const clang::Stmt *Inner) const {
    return cudalint::holds(Outer, Inner, Parents);
  }
  /// Whether `A` ends before `B` begins.
  bool precedes(const clang::Stmt *A, const clang::Stmt *B) const;
  /// The innermost loop around a statement, if any.
  const clang::Stmt *loopAround(const clang::Stmt *S) const;
  /// Null for parameters and for variables outside the kernel.
  const clang::DeclStmt *declarationOf(const clang::VarDecl *Variable) const {
    return Declarations.lookup(Variable);
  }

  /// The access's site, or the call in the kernel that leads to it.
  static const clang::Expr *siteOf(const Access &A);
  /// Whether the kernel takes the address of what is written at a site, other
  /// than for `__ldg`. A macro may use the same text in several ways.
  bool takesAddressOf(const clang::Expr *Site) const;
  /// The access's site or an `__ldg` of it, if that only copies a value in or
  /// out. Else null.
  const clang::Expr *copyBy(const Access &A) const;
  /// Null if the trace has none.
  const Term *valueOf(const clang::Expr *E) const;
  /// Whether all threads of a block are known to get the same value.
  bool isUniform(const clang::Expr *E) const;
  /// Whether a barrier may stand before a statement.
  bool isReachedByAll(const clang::Stmt *S) const;
  /// Whether it may be evaluated again elsewhere: it changes nothing, and reads
  /// only local variables and constants.
  bool isRepeatable(const clang::Expr *E) const;
  /// Whether a variable may point or refer to another of the thread's own.
  bool mayLeadToLocals(const clang::DeclRefExpr *Reference) const;

private:
  const clang::FunctionDecl *Function;
  const clang::CompoundStmt *Body;
  const KernelTrace &Trace;
  const clang::ParentMap &Parents;
  llvm::DenseMap<const clang::VarDecl *, const clang::DeclStmt *> Declarations;
};

/// The statements of a block, or the statement itself if it is no block.
llvm::SmallVector<const clang::Stmt *> statementsIn(const clang::Stmt *S);

/// The references to variables in a statement.
std::vector<const clang::DeclRefExpr *> referencesIn(const clang::Stmt *S);

/// Why the kernel's threads cannot take over each other's work. Empty if they
/// can.
std::string refusalToMoveWork(const Target &Wanted);

/// The same, for a fix that changes `threadIdx` only in the kernel's own text.
std::string refusalToTrade(const Target &Wanted);

/// Whether a fix may change the order of two accesses. Where that takes their
/// buffers to be apart, the fix gets the assumption.
bool mayReorder(const Access &A, const Access &B, Fix &Draft);

} // namespace cudalint

#endif
