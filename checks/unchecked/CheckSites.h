#ifndef CUDALINT_CHECKS_UNCHECKED_CHECKSITES_H
#define CUDALINT_CHECKS_UNCHECKED_CHECKSITES_H

#include "checks/unchecked/Checkers.h"
#include "checks/unchecked/Tolerated.h"

namespace cudalint {

/// Works out how a unit's code may fail where.
class CheckSites {
public:
  explicit CheckSites(Program &P);

  /// For a call or a launch whose statement starts at `Place`.
  CheckSite of(const clang::CallExpr *Call, clang::SourceLocation Place,
               const Flow &In) const;

  const StaleErrors &staleErrors() const { return Stale; }

  /// Whether a place is in the file that has `main` in every build. Any other
  /// file may be part of a library.
  bool isInProgram(clang::SourceLocation Place) const;

  /// Whether a place's file has an OpenMP region that lists its variables.
  bool listsVariablesAnywhere(clang::SourceLocation Place) const;
  /// A host compiler has it only from an `#include`, which may come later or
  /// lie under an `#if`.
  bool hasRuntimeInEveryBuild(const CheckSite &Site) const;

private:
  void addRegions(const clang::Stmt *Inner, const Flow &In,
                  CheckSite &To) const;

  const clang::ASTContext &Context;
  const clang::SourceManager &Sources;
  const Index &Functions;
  StaleErrors Stale;
  /// What destructors and exit handlers reach, and what `noexcept` functions
  /// and the bodies of threads do.
  llvm::DenseSet<const clang::FunctionDecl *> Cleaning, Unthrowing;
  clang::SourceLocation Main;
};

} // namespace cudalint

#endif
