#ifndef CUDALINT_RUNTIME_BUNDLE_TERM_H
#define CUDALINT_RUNTIME_BUNDLE_TERM_H

#include <cstdint>
#include <span>
#include <vector>

namespace cudalint::verify {

/// The operations of docs/bundle-format.md.
// clang-format off
enum class Op : uint8_t {
  Const, Real, Variable, ThreadIdx, BlockIdx, BlockDim, GridDim,
  Add, Sub, Mul, Div, Rem, Shl, Shr, And, Or, Xor, Min, Max,
  Lt, Le, Eq, Not, All, Any, Ltu, Leu, Select, Wrap,
  RAdd, RSub, RMul, RDiv, RLt, Floor, Ceil, ToReal, ToInt,
  Load, Between, AtLeast, Unknown
};
// clang-format on

/// An index into a kernel's terms.
using TermId = uint32_t;

/// Holds every 64-bit integer exactly, and reals and infinities as well.
using Number = long double;

struct Term {
  Op Operation = Op::Unknown;
  /// Earlier terms, so that one pass in order evaluates them all.
  std::vector<TermId> Args;
  Number Value = 0;

  /// `Value` as the index of a variable, an axis or a buffer.
  unsigned index() const { return unsigned(Value); }
};

/// `Roots` and all the terms that they are made of, in evaluation order.
std::vector<TermId> closure(std::span<const Term> Terms,
                            const std::vector<TermId> &Roots);

} // namespace cudalint::verify

#endif
