#ifndef CUDALINT_CHECKS_TEXTURE_TEXELFORMAT_H
#define CUDALINT_CHECKS_TEXTURE_TEXELFORMAT_H

#include "checks/analysis/trace/HostTrace.h"

namespace cudalint {

/// The channels of a texel, as either API describes them. It need not be one
/// that CUDA supports.
struct TexelFormat {
  /// In the order of `cudaChannelFormatKind`.
  enum Number : uint8_t { Signed, Unsigned, Float, None };

  Number Kind = None;
  /// In bits.
  std::array<int64_t, 4> Widths = {};
  /// The expression that made the format, if there is one.
  const clang::Expr *Source = nullptr;

  int64_t bits() const { return Widths[0]; }
  unsigned channels() const { return 4 - llvm::count(Widths, 0); }
  bool isInteger() const { return Kind == Signed || Kind == Unsigned; }
  bool isSupported() const;
  /// The integer that a normalized read turns into 1.
  int64_t peak() const {
    return (int64_t{1} << (bits() - (Kind == Signed))) - 1;
  }
  /// The CUDA type of a supported format, such as "uchar4".
  std::string name() const;
  bool sameAs(const TexelFormat &Other) const {
    return Kind == Other.Kind && Widths == Other.Widths;
  }
};

// These give nothing for a format that is not constant, and for the packed,
// planar and compressed formats.

/// The `cudaChannelFormatDesc` at a path in an argument.
std::optional<TexelFormat> runtimeFormat(const ApiCall::Argument &Holder,
                                         llvm::StringRef Path);
/// A `CUarray_format` and a number of channels.
std::optional<TexelFormat> driverFormat(Operand Format, Operand Channels);
/// A scalar, or a vector of up to four.
std::optional<TexelFormat> formatOfType(clang::QualType Type, Layouts &Types);

/// The `T` of an expression `cudaCreateChannelDesc<T>()`. Else null.
clang::QualType describedType(const clang::Expr *Source);

inline std::optional<int64_t> constantOf(Operand Given) {
  return Given ? Given.Value->constant() : std::nullopt;
}

} // namespace cudalint

#endif
