// What vectorize adds to a user's file.

#ifndef WIDE_LOADS
#define WIDE_LOADS
// The elements of a row that are read at once.
template <typename T> struct WideLoad {
  enum { Count = sizeof(T) <= 4 ? 32 : 16 };
  T values[Count];
};

// Whether the rows of all lanes are aligned, and a multiple of 128 bytes long.
template <typename T>
__device__ __forceinline__ bool suitsWideLoads(const T *first, const T *end) {
#ifdef __CUDA_ARCH__
  const bool whole = first < end && ((size_t)end - (size_t)first) % 128 == 0;
  return 128 % sizeof(WideLoad<T>) == 0 &&
         __all_sync(__activemask(), whole && (size_t)first % 16 == 0);
#else
  return false;
#endif
}

template <typename T>
__device__ __forceinline__ WideLoad<T> loadWide(const T *first) {
  WideLoad<T> part;
#ifdef __CUDA_ARCH__
  uint4 words[sizeof part / 16];
#pragma unroll
  for (unsigned i = 0; i < sizeof part / 16; ++i)
    asm volatile("ld.global"
#if __CUDA_ARCH__ >= 750 && CUDART_VERSION >= 11040
                 ".L2::128B" // Brings the whole line into L2.
#endif
                 ".v4.u32 {%0, %1, %2, %3}, [%4];"
                 : "=r"(words[i].x), "=r"(words[i].y), "=r"(words[i].z), "=r"(words[i].w)
                 : "l"((const uint4 *)first + i) : "memory");
  memcpy((void *)&part, words, sizeof part);
#else
  memcpy((void *)&part, first, sizeof part);
#endif
  return part;
}
#endif
