#ifndef CUDALINT_RUNTIME_GPU_ELEMENTS_H
#define CUDALINT_RUNTIME_GPU_ELEMENTS_H

// What filling and comparing do to one value. Kernels.cu applies it to whole
// buffers on the GPU; the unit tests call it on the host.

#include "runtime/bundle/Scalar.h"

namespace cudalint {
namespace verify {

/// `Run` neighbouring values in each of `Count` elements.
struct Lattice {
  uint64_t Offset;
  uint64_t Stride;
  uint64_t Count;
  uint64_t Run;
  Scalar Type;
};

CUDALINT_SHARED uint64_t offsetOf(const Lattice &L, uint64_t Index) {
  if (L.Run == 1)
    return L.Offset + Index * L.Stride;
  return L.Offset + Index / L.Run * L.Stride + Index % L.Run * sizeOf(L.Type);
}

enum class Pattern : uint8_t {
  Noise,    ///< Any bits.
  Constant, ///< The bits of `Value`.
  Positive, ///< Reals from 0.25 to 1.25, and small integers.
  Signed,   ///< Reals from -1 to 1, and small integers.
  Spread, ///< Reals of both signs up to 256 and down to 0, and small integers.
  Shuffled,  ///< Steps of `Step`, modulo `Value`.
  Ascending, ///< Uneven steps from 0 to less than `Value`.
};

struct Fill {
  Lattice Where;
  Pattern With;
  uint64_t Seed;
  uint64_t Value;
  uint64_t Step;
};

/// SplitMix64's output for a position in a seed's sequence.
CUDALINT_SHARED uint64_t randomBits(uint64_t Seed, uint64_t Index) {
  uint64_t X = Seed + (Index + 1) * 0x9e3779b97f4a7c15;
  X = (X ^ (X >> 30)) * 0xbf58476d1ce4e5b9;
  X = (X ^ (X >> 27)) * 0x94d049bb133111eb;
  return X ^ (X >> 31);
}

/// The value at an index; only the low bytes that its type has count.
CUDALINT_SHARED uint64_t fillBits(const Fill &F, uint64_t Index) {
  uint64_t Random = randomBits(F.Seed, Index);
  double Fraction = double(Random >> 11) / double(uint64_t(1) << 53);
  Scalar Type = F.Where.Type;
  if (F.With == Pattern::Noise)
    return Random;
  if (F.With == Pattern::Constant)
    return F.Value;
  if (F.With == Pattern::Shuffled)
    return (Index % F.Value * F.Step + F.Seed % F.Value) % F.Value;
  if (F.With == Pattern::Ascending) {
    // Groups of four share their start at random, so some ranges are empty.
    uint64_t Group = Index / 4, Pull = randomBits(F.Seed, Group) % 4;
    uint64_t Place = Index % 4 <= Pull ? Group * 4 : Index;
    return uint64_t(double(Place) / double(F.Where.Count) * double(F.Value));
  }
  if (isReal(Type) && F.With == Pattern::Spread)
    return encodeReal(
        Type,
        Random % 8 == 0 ? 0 : ldexp(2 * Fraction - 1, int(Random % 17) - 8));
  if (isReal(Type))
    return encodeReal(Type, F.With == Pattern::Signed ? 2 * Fraction - 1
                                                      : Fraction + 0.25);
  if (Type == Scalar::Bool)
    return Random & 1;
  // Not zero, so that it can divide; not large, so that it can count.
  return 1 + Random % (sizeOf(Type) == 1 ? largestOf(Type) : 1000);
}

/// How far a value is from the expected one, relative to that or to the typical
/// size of its neighbours. Infinite where no tolerance could excuse it.
CUDALINT_SHARED double errorOf(Scalar Type, uint64_t Expected, uint64_t Actual,
                               double Typical) {
  if (!isReal(Type))
    return INFINITY;
  double X = decodeReal(Type, Expected), Y = decodeReal(Type, Actual);
  if (X == Y || (X != X && Y != Y))
    return 0;
  double Error = fabs(X - Y) / fmax(fabs(X), Typical);
  return Error == Error ? Error : INFINITY;
}

constexpr uint64_t RankIndexMask = (uint64_t(1) << 40) - 1;

/// Orders differences by their error, then by how early they come, so that one
/// atomic maximum finds the worst.
CUDALINT_SHARED uint64_t rankOf(double Error, uint64_t Index) {
  return (encodeReal(Scalar::F32, Error) >> 8 << 40) | (RankIndexMask - Index);
}
CUDALINT_SHARED uint64_t indexOfRank(uint64_t Rank) {
  return RankIndexMask - (Rank & RankIndexMask);
}

/// The result of comparing two copies of a lattice.
struct Tally {
  unsigned long long Differing;
  unsigned long long WorstRank;
  /// Of the differing values in the second copy, how many are finite, and the
  /// sum of their sizes.
  unsigned long long Finite;
  double Magnitude;
};

/// One field of an array of structs, and the array that holds it alone.
struct Plane {
  uint64_t FieldOffset;
  uint64_t FieldSize;
  /// From the start of the arena.
  uint64_t Start;
};

} // namespace verify
} // namespace cudalint

#endif
