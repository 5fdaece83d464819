// ATen's helpers for device code.

#pragma once
#pragma GCC system_header

#include <cudalint_torch.h>

#define CUDA_KERNEL_LOOP_TYPE(i, n, Index)                                     \
  for (Index i = blockIdx.x * blockDim.x + threadIdx.x; i < (n);               \
       i += blockDim.x * gridDim.x)
#define CUDA_KERNEL_LOOP(i, n) CUDA_KERNEL_LOOP_TYPE(i, n, int)

namespace at::cuda::detail {
constexpr int CUDA_NUM_THREADS = 1024;
constexpr int GET_BLOCKS(int64_t n, int64_t threads = CUDA_NUM_THREADS) {
  return ceil_div(n, threads);
}
} // namespace at::cuda::detail

#ifdef __CUDACC__
/// For the types that CUDA has no atomic for. It changes the word that holds a
/// narrow element.
template <class T, class Update>
__device__ T __torch_atomic(T *address, Update update) {
  using Word = std::conditional_t<sizeof(T) == 8, unsigned long long, unsigned>;
  const size_t offset = reinterpret_cast<size_t>(address) % sizeof(Word);
  Word *word =
      reinterpret_cast<Word *>(reinterpret_cast<char *>(address) - offset);
  for (Word seen = *word;;) {
    Word wanted = seen;
    T before;
    memcpy(&before, reinterpret_cast<char *>(&wanted) + offset, sizeof(T));
    const T after = update(before);
    memcpy(reinterpret_cast<char *>(&wanted) + offset, &after, sizeof(T));
    const Word found = atomicCAS(word, seen, wanted);
    if (found == seen)
      return before;
    seen = found;
  }
}

template <class T>
__device__ T gpuAtomicAdd(T *address, std::common_type_t<T> value) {
  if constexpr (std::is_floating_point_v<T> || std::is_same_v<T, int>)
    return atomicAdd(address, value);
  else
    return __torch_atomic(address, [=](T old) -> T { return old + value; });
}
template <class T>
__device__ void gpuAtomicAddNoReturn(T *address, std::common_type_t<T> value) {
  gpuAtomicAdd(address, value);
}
template <class T>
__device__ T gpuAtomicMul(T *address, std::common_type_t<T> value) {
  return __torch_atomic(address, [=](T old) -> T { return old * value; });
}
template <class T>
__device__ T gpuAtomicMax(T *address, std::common_type_t<T> value) {
  return __torch_atomic(address,
                        [=](T old) { return old < value ? value : old; });
}
template <class T>
__device__ T gpuAtomicMin(T *address, std::common_type_t<T> value) {
  return __torch_atomic(address,
                        [=](T old) { return value < old ? value : old; });
}
#define __CUDALINT_ATOMIC_ADD(T)                                               \
  static inline __device__ T atomicAdd(T *address, T value) {                  \
    return gpuAtomicAdd(address, value);                                       \
  }
__CUDALINT_ATOMIC_ADD(at::Half)
__CUDALINT_ATOMIC_ADD(at::BFloat16)
__CUDALINT_ATOMIC_ADD(uint8_t)
__CUDALINT_ATOMIC_ADD(int8_t)
__CUDALINT_ATOMIC_ADD(int16_t)
__CUDALINT_ATOMIC_ADD(int64_t)
#undef __CUDALINT_ATOMIC_ADD

template <class T>
__device__ T WARP_SHFL(T value, int lane, int width = 32, unsigned mask = ~0U) {
  return __shfl_sync(mask, value, lane, width);
}
template <class T>
__device__ T WARP_SHFL_XOR(T value, int lanes, int width = 32,
                           unsigned mask = ~0U) {
  return __shfl_xor_sync(mask, value, lanes, width);
}
template <class T>
__device__ T WARP_SHFL_UP(T value, unsigned lanes, int width = 32,
                          unsigned mask = ~0U) {
  return __shfl_up_sync(mask, value, lanes, width);
}
template <class T>
__device__ T WARP_SHFL_DOWN(T value, unsigned lanes, int width = 32,
                            unsigned mask = ~0U) {
  return __shfl_down_sync(mask, value, lanes, width);
}
#endif
