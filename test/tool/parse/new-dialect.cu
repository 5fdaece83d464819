// What nvcc 13 takes parses without an error.
// RUN: env NVCC_APPEND_FLAGS='-DAPPENDED -Xcompiler -fopenmp' %lint --explain %s -- -arch=sm_90a 2>&1 | FileCheck %s --implicit-check-not=recovered --implicit-check-not=warning:

#include <array>
#include <cooperative_groups.h>

#if !defined(APPENDED) || !defined(_OPENMP) || (defined(__CUDA_ARCH__) && __CUDA_ARCH_SPECIFIC__ != 900)
#error "a macro is missing"
#endif

// CHECK: kernel 'clustered', 1x64x1 blocks
__global__ void __block_size__((1, 64, 1), (2, 1, 1)) clustered(float *a) {
  cooperative_groups::this_cluster().sync();
  a[threadIdx.x * 1024 + threadIdx.y] = 0;
}

struct alignas(16) Wide {
  long long low, high;
};
struct Limits {
  static constexpr int Scale = 4;
};
// CHECK: kernel 'atomics'
__global__ void atomics(int *count, Wide *wide, const Limits *limits) {
  __nv_atomic_fetch_add(count, 1, __NV_ATOMIC_RELAXED, __NV_THREAD_SCOPE_DEVICE);
  atomicExch(wide, Wide{1, 2});
  const Limits &given = *limits;
  constexpr float unit = 1.0f / given.Scale;
  std::array<int, 2> two = {1, 2};
  // CHECK: count[threadIdx.x]{{.*}}coalesced
  count[threadIdx.x] = unit * two.at(*count);
}
