// The runtime's own kernels, compiled for the card along with the bundle.
// HelperKernels.cpp launches them.

#include "runtime/gpu/Elements.h"

using namespace cudalint::verify;

static __device__ uint64_t firstIndex() {
  return uint64_t(blockIdx.x) * blockDim.x + threadIdx.x;
}
static __device__ uint64_t indexStep() {
  return uint64_t(gridDim.x) * blockDim.x;
}

// Fields of packed structs need not be aligned.
static __device__ uint64_t load(const uint8_t *From, unsigned Size) {
  if (Size == 4 && uintptr_t(From) % 4 == 0)
    return *reinterpret_cast<const uint32_t *>(From);
  if (Size == 8 && uintptr_t(From) % 8 == 0)
    return *reinterpret_cast<const uint64_t *>(From);
  uint64_t Bits = 0;
  for (unsigned I = 0; I < Size; ++I)
    Bits |= uint64_t(From[I]) << 8 * I;
  return Bits;
}

static __device__ void store(uint8_t *To, unsigned Size, uint64_t Bits) {
  if (Size == 4 && uintptr_t(To) % 4 == 0)
    *reinterpret_cast<uint32_t *>(To) = uint32_t(Bits);
  else if (Size == 8 && uintptr_t(To) % 8 == 0)
    *reinterpret_cast<uint64_t *>(To) = Bits;
  else
    for (unsigned I = 0; I < Size; ++I)
      To[I] = uint8_t(Bits >> 8 * I);
}

extern "C" __global__ void fill(uint8_t *Arena, Fill F) {
  const Lattice &L = F.Where;
  for (uint64_t I = firstIndex(); I < L.Count * L.Run; I += indexStep())
    store(Arena + offsetOf(L, I), sizeOf(L.Type), fillBits(F, I));
}

// atomicAdd takes doubles only from sm_60 on.
static __device__ void add(double *Sum, double Value) {
#if __CUDA_ARCH__ >= 600
  atomicAdd(Sum, Value);
#else
  auto *Bits = reinterpret_cast<unsigned long long *>(Sum);
  for (unsigned long long Seen = *Bits, Assumed = ~Seen; Seen != Assumed;) {
    Assumed = Seen;
    Seen = atomicCAS(Bits, Assumed,
                     __double_as_longlong(__longlong_as_double(Seen) + Value));
  }
#endif
}

extern "C" __global__ void compare(const uint8_t *First, const uint8_t *Second,
                                   Lattice L, double Typical, Tally *Total) {
  Tally Own{};
  for (uint64_t I = firstIndex(); I < L.Count * L.Run; I += indexStep()) {
    uint64_t Offset = offsetOf(L, I);
    uint64_t A = load(First + Offset, sizeOf(L.Type));
    uint64_t B = load(Second + Offset, sizeOf(L.Type));
    if (A == B)
      continue;
    ++Own.Differing;
    unsigned long long Rank = rankOf(errorOf(L.Type, A, B, Typical), I);
    Own.WorstRank = max(Own.WorstRank, Rank);
    double Size = isReal(L.Type) ? fabs(decodeReal(L.Type, B)) : 0;
    if (isfinite(Size)) {
      ++Own.Finite;
      Own.Magnitude += Size;
    }
  }
  if (Own.Differing == 0)
    return;
  atomicAdd(&Total->Differing, Own.Differing);
  atomicMax(&Total->WorstRank, Own.WorstRank);
  atomicAdd(&Total->Finite, Own.Finite);
  add(&Total->Magnitude, Own.Magnitude);
}

/// Copies between the structs of `Elements` and one array per field.
extern "C" __global__ void transpose(const uint8_t *From, uint8_t *Arena, Lattice Rows) {
  for (uint64_t I = firstIndex(); I < Rows.Count * Rows.Run; I += indexStep())
    memcpy(Arena + Rows.Offset + I * Rows.Stride,
           From + (I % Rows.Count * Rows.Run + I / Rows.Count) * Rows.Stride, Rows.Stride);
}

extern "C" __global__ void convert(uint8_t *Arena, Lattice Elements,
                                   const Plane *Planes, unsigned PlaneCount,
                                   bool ToPlanes) {
  for (uint64_t I = firstIndex(); I < Elements.Count; I += indexStep())
    for (unsigned Index = 0; Index < PlaneCount; ++Index) {
      Plane P = Planes[Index];
      uint8_t *InStruct = Arena + offsetOf(Elements, I) + P.FieldOffset;
      uint8_t *InPlane = Arena + P.Start + I * P.FieldSize;
      unsigned Step = P.FieldSize % 8 == 0 ? 8 : P.FieldSize % 4 == 0 ? 4 : 1;
      for (uint64_t At = 0; At < P.FieldSize; At += Step)
        store((ToPlanes ? InPlane : InStruct) + At, Step,
              load((ToPlanes ? InStruct : InPlane) + At, Step));
    }
}

/// Reads zeros until they fill the cache. Writing would leave dirty lines, and
/// the next kernel would pay for writing them back.
extern "C" __global__ void evict(uint4 *Zeros, uint64_t Count) {
  for (uint64_t I = firstIndex(); I < Count; I += indexStep()) {
    uint4 Word = Zeros[I];
    if (Word.x | Word.y | Word.z | Word.w)
      Zeros[I] = uint4{};
  }
}

/// Holds the stream until the host has queued what follows. It gives up after
/// some milliseconds, because a debugger makes every launch wait for its end.
extern "C" __global__ void hold(const volatile int *Released) {
  const long long MostCycles = 20000000;
  for (long long Start = clock64();
       !*Released && clock64() - Start < MostCycles;)
    continue;
}
