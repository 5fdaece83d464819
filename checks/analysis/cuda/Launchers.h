// The library functions that run a lambda or a functor once for each thread.

#ifndef CUDALINT_CHECKS_ANALYSIS_CUDA_LAUNCHERS_H
#define CUDALINT_CHECKS_ANALYSIS_CUDA_LAUNCHERS_H

#include "clang/AST/ExprCXX.h"

namespace cudalint {

/// What a library passes for one parameter of a callable.
enum class Feed : uint8_t {
  /// What it has loaded itself.
  Data,
  /// An index, in an order of threads that is not known.
  Unordered,
  /// The thread's index in the grid. Each one takes the next axis.
  Index,
  /// A tuple that starts with that index.
  Enumerated,
  /// A reference to the element that has that index.
  Element,
};

/// One callable that a call hands to a library, to run on the device.
struct HandOver {
  const clang::CXXRecordDecl *Class = nullptr;
  unsigned Argument = 0;
  /// For the parameters after a tag. The last one also serves all later ones.
  llvm::SmallVector<Feed, 3> Feeds;
  /// The argument that says how Kokkos shapes its blocks, if one does.
  std::optional<unsigned> Policy;
  /// The type of Kokkos's policy, which holds the tag that picks an operator.
  clang::QualType Tags;
  /// The library's kernel that calls it, where no model says how it is run.
  const clang::FunctionDecl *Kernel = nullptr;
};

/// Empty unless the expression calls a library, or is a call that an error
/// destroyed.
llvm::SmallVector<HandOver, 1> handOversIn(const clang::Expr *Call);

/// A call operator that is written to be `__device__`.
bool isDeviceCallable(const clang::FunctionDecl *Function);

/// The bodies of the call operators that the library runs, instantiations
/// included.
llvm::SmallVector<const clang::FunctionDecl *, 1>
deviceOperatorsOf(const HandOver &Given);

/// A functor's name, or "f::lambda" for a lambda in the function `f`.
std::string nameOfCallable(const clang::CXXRecordDecl *Class);

enum class ThrustWork : uint8_t {
  /// It makes no CUDA call, or is no call of Thrust.
  None,
  /// It copies between the host and the device.
  Transfer,
  Kernels,
};

/// What a call of Thrust comes to, by its policy and its iterators.
ThrustWork thrustWorkOf(const clang::Stmt *Call);

} // namespace cudalint

#endif
