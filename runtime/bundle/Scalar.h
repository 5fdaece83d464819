#ifndef CUDALINT_RUNTIME_BUNDLE_SCALAR_H
#define CUDALINT_RUNTIME_BUNDLE_SCALAR_H

// This header is compiled for the GPU too; see gpu/Kernels.cu.

#include <cmath>
#include <cstdint>
#include <cstring>

#ifdef __CUDACC__
#define CUDALINT_SHARED __host__ __device__ inline
#else
#define CUDALINT_SHARED inline
#endif

namespace cudalint {
namespace verify {

// clang-format off
enum class Scalar : uint8_t {
  I8, I16, I32, I64, U8, U16, U32, U64, Bool, F16, BF16, F32, F64, Pointer
};
// clang-format on

CUDALINT_SHARED unsigned sizeOf(Scalar Type) {
  switch (Type) {
  case Scalar::I8:
  case Scalar::U8:
  case Scalar::Bool:
    return 1;
  case Scalar::I16:
  case Scalar::U16:
  case Scalar::F16:
  case Scalar::BF16:
    return 2;
  case Scalar::I32:
  case Scalar::U32:
  case Scalar::F32:
    return 4;
  default:
    return 8;
  }
}

CUDALINT_SHARED bool isSigned(Scalar Type) { return Type <= Scalar::I64; }
CUDALINT_SHARED bool isInteger(Scalar Type) { return Type <= Scalar::U64; }
CUDALINT_SHARED bool isReal(Scalar Type) {
  return Type >= Scalar::F16 && Type <= Scalar::F64;
}

/// The largest value of an integer type that an int64_t can hold.
CUDALINT_SHARED int64_t largestOf(Scalar Type) {
  unsigned Bits = 8 * sizeOf(Type) - (isSigned(Type) ? 1 : 0);
  return Bits >= 63 ? INT64_MAX : (int64_t(1) << Bits) - 1;
}

/// The stored bits of a real type's significand.
CUDALINT_SHARED int fractionBits(Scalar Type) {
  return Type == Scalar::F16    ? 10
         : Type == Scalar::BF16 ? 7
         : Type == Scalar::F32  ? 23
                                : 52;
}

/// The value that `Bits` hold in a real type.
CUDALINT_SHARED double decodeReal(Scalar Type, uint64_t Bits) {
  if (Type == Scalar::F64) {
    double Value;
    memcpy(&Value, &Bits, sizeof Value);
    return Value;
  }
  if (Type == Scalar::F16) {
    int Exponent = Bits >> 10 & 31, Fraction = Bits & 1023;
    double Size = Exponent == 31  ? (Fraction ? NAN : INFINITY)
                  : Exponent == 0 ? ldexp(double(Fraction), -24)
                                  : ldexp(1024.0 + Fraction, Exponent - 25);
    return Bits >> 15 ? -Size : Size;
  }
  uint32_t Word = uint32_t(Type == Scalar::BF16 ? Bits << 16 : Bits);
  float Value;
  memcpy(&Value, &Word, sizeof Value);
  return Value;
}

/// The bits of the nearest value of a real type. `Value` is not a NaN.
CUDALINT_SHARED uint64_t encodeReal(Scalar Type, double Value) {
  if (Type == Scalar::F64) {
    uint64_t Bits;
    memcpy(&Bits, &Value, sizeof Bits);
    return Bits;
  }
  if (Type == Scalar::F16) {
    uint64_t Sign = Value < 0 ? 0x8000 : 0;
    double Size = fabs(Value);
    if (Size >= 65520)
      return Sign | 0x7c00;
    int Exponent = ilogb(fmax(Size, 1.0 / 16384));
    // The leading one carries into the exponent's bits.
    return Sign | ((uint64_t(Exponent + 14) << 10) +
                   uint64_t(rint(ldexp(Size, 10 - Exponent))));
  }
  float Single = float(Value);
  uint32_t Word;
  memcpy(&Word, &Single, sizeof Word);
  return Type == Scalar::F32 ? Word : (Word + 0x7fff + (Word >> 16 & 1)) >> 16;
}

} // namespace verify
} // namespace cudalint

#endif
