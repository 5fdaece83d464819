#ifndef CUDALINT_CHECKS_ANALYSIS_CUDA_INTRINSICS_H
#define CUDALINT_CHECKS_ANALYSIS_CUDA_INTRINSICS_H

#include "checks/analysis/symbolic/Term.h"
#include "clang/AST/Decl.h"
#include "clang/AST/Expr.h"

namespace cudalint {

/// What a library function means to the analysis.
enum class Intrinsic : uint8_t {
  None,
  Minimum,
  Maximum,
  Absolute,
  Multiply,
  CountBits,
  FirstBit,
  LeadingZeros,
  ReverseBits,
  Floor,
  Ceil,
  /// Returns its first argument.
  Identity,
  Load,
  Store,
  Atomic,
  TextureFetch,
  Barrier,
  Fence,
  /// Moves values between the lanes of a warp.
  Shuffle,
  /// Gives all lanes of a warp the same answer about them, or joins them.
  Vote,
  Print,
  /// Part of a library whose insides are not followed, such as CUB.
  Collective,
};

Intrinsic intrinsicOf(const clang::FunctionDecl *Function);

/// Whether a library function on numbers is as cheap as an operator, and rounds
/// its result by itself, as `fmaxf` and `__fmul_rn` do.
bool isOneInstruction(const clang::FunctionDecl *Function);

/// One axis of `threadIdx`, `blockIdx`, `blockDim` or `gridDim`.
struct BuiltinAxis {
  Op Variable;
  unsigned Axis;
};

/// Recognises the getter that Clang's headers put behind `threadIdx.x`.
std::optional<BuiltinAxis> builtinReadBy(const clang::FunctionDecl *Function);

/// `Op::ThreadIdx` and so on, for a reference to that variable.
std::optional<Op> builtinNamedBy(const clang::Expr *E);

} // namespace cudalint

#endif
