#ifndef CUDALINT_CHECKS_REWRITE_LEGALITY_KERNELTRAITS_H
#define CUDALINT_CHECKS_REWRITE_LEGALITY_KERNELTRAITS_H

#include "checks/analysis/Program.h"
#include "checks/analysis/cuda/Intrinsics.h"
#include "checks/rewrite/edit/Fix.h"
#include <map>

namespace cudalint {

/// What a kernel's source does that limits how it may be rewritten. It covers
/// every branch and every instantiation, whether or not a trace took it.
struct KernelTraits {
  /// Something whose result depends on which threads share a warp, or that
  /// cannot be seen into. It completes "the kernel ...". Empty if there is
  /// none.
  std::string WhyRefused;
  bool HasBarriers = false;
  bool HasAtomics = false;
  bool Prints = false;
  bool UsesSharedMemory = false;
  /// The functions other than the kernel that read each built-in variable.
  std::map<Op, llvm::SetVector<const clang::FunctionDecl *>> IndexReaders;
  /// `refusalOfDiscarded` for its whole body.
  std::string Discarded;
  /// The functions with an `#if` whose branches hold only ordinary statements.
  std::vector<std::string> Conditional;
};

KernelTraits traitsOf(Program &Unit, const Kernel &Subject);

/// For a fix under which threads trade their work: records what comes in
/// another order, and which code other builds see differently.
void assumeOfTraits(const KernelTraits &Traits, Fix &Draft);

/// A macro such as `assert` may drop its argument in this build and use it in
/// another. Says so, to follow "the kernel", if such an argument in a range
/// names a variable of the function or a built-in one. Else empty.
std::string refusalOfDiscarded(clang::SourceRange Range,
                               const clang::FunctionDecl *Written,
                               bool OnlyBuiltins = false);

/// The functions that a statement calls, directly or not.
llvm::SetVector<const clang::FunctionDecl *>
functionsCalledIn(const clang::Stmt *S, const Index &Functions);

/// Whether a statement, or anything that it calls, deals with other threads.
bool synchronizes(const clang::Stmt *S, const Index &Functions);

} // namespace cudalint

#endif
