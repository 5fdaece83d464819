#ifndef CUDALINT_RUNTIME_COMPILE_REMOVEDAPIS_CUH
#define CUDALINT_RUNTIME_COMPILE_REMOVEDAPIS_CUH

// Included ahead of every unit, so that code written for an older toolkit
// still compiles. Host code is never linked or run, so declarations suffice.

#if CUDART_VERSION >= 13000

// Templates give way to a program's own replacements.
template <typename... Ts> cudaError_t cudaThreadSynchronize(Ts...);
template <typename... Ts> cudaError_t cudaThreadExit(Ts...);
template <typename... Ts> cudaError_t cudaThreadSetLimit(Ts...);
template <typename... Ts> cudaError_t cudaThreadGetLimit(Ts...);
template <typename... Ts> cudaError_t cudaThreadSetCacheConfig(Ts...);
template <typename... Ts> cudaError_t cudaThreadGetCacheConfig(Ts...);

// These took a device number before they took a cudaMemLocation.
template <typename = void>
cudaError_t cudaMemPrefetchAsync(const void *, size_t, int, cudaStream_t = 0);
template <typename = void>
cudaError_t cudaMemAdvise(const void *, size_t, cudaMemoryAdvise, int);

// CUB's functors. A program's own, in that namespace, hide these.
namespace cudalint_cub {
struct Max {
  template <typename T> __host__ __device__ T operator()(T a, T b) const { return a < b ? b : a; }
};
struct Min {
  template <typename T> __host__ __device__ T operator()(T a, T b) const { return b < a ? b : a; }
};
struct Sum {
  template <typename T> __host__ __device__ T operator()(T a, T b) const { return a + b; }
};
}
namespace cub {
using namespace cudalint_cub;
}

struct cudalintDeviceProp : cudaDeviceProp {
  int clockRate, memoryClockRate, deviceOverlap, kernelExecTimeoutEnabled;
  int computeMode, maxTexture1DLinear, singleToDoublePrecisionPerfRatio;
  int cooperativeMultiDeviceLaunch;
};
#define cudaDeviceProp cudalintDeviceProp

#endif

#endif
