// What a library loads and stores counts, at the call.
// RUN: %exits 1 %lint --sort=file %s 2>&1 | FileCheck %s --implicit-check-not=warning: --implicit-check-not=recovered

#include <cub/block/block_load.cuh>
#include <cub/block/block_store.cuh>
#include <cuda/atomic>
#include <cuda/std/mdspan>
#include <cuda_pipeline.h>

template <cub::BlockLoadAlgorithm How> using Load = cub::BlockLoad<float, 128, 4, How>;

__global__ void tiles(const float *in, float *out) {
  float items[4];
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} of 'in' {{.*}} CUB's direct algorithm moves an item at a time
  Load<cub::BLOCK_LOAD_DIRECT>().Load(in + 512 * blockIdx.x, items);
  Load<cub::BLOCK_LOAD_VECTORIZE>().Load(in + 512 * blockIdx.x, items);
  Load<cub::BLOCK_LOAD_WARP_TRANSPOSE>().Load(in + 512 * blockIdx.x, items);
  cub::StoreDirectStriped<128>(threadIdx.x, out, items);
}

__global__ void copies(const float *in, float *out) {
  float triple[3];
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} nvcc copies and fills a byte at a time
  memcpy(triple, in + 3 * threadIdx.x, sizeof triple);
  __shared__ float staged[256];
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} 32 floats apart
  __pipeline_memcpy_async(&staged[threadIdx.x], &in[32 * threadIdx.x], 4);
  __pipeline_memcpy_async(&staged[threadIdx.x], &in[threadIdx.x], 4);
  out[threadIdx.x] = triple[0] + staged[0];
}

__global__ void counters(int *counts) {
  // CHECK: :[[@LINE+1]]:{{.*}} warning: each warp updates 32 sectors of 'counts'
  cuda::atomic_ref<int>(counts[16 * threadIdx.x]).fetch_add(1);
}

using Extents = cuda::std::dextents<int, 2>;
__global__ void spans(cuda::std::mdspan<float, Extents> right,
                      cuda::std::mdspan<float, Extents, cuda::std::layout_left> left) {
  for (int k = 0; k < right.extent(1); ++k) {
    // CHECK: :[[@LINE+1]]:{{.*}} warning: each warp writes 32 sectors of 'right' {{.*}} 'right.extent(1)' floats apart
    right(threadIdx.x, k) = 0;
    left(threadIdx.x, k) = 0;
  }
}

// Projects keep a copy of it in their trees.
namespace glm {
struct vec3 {
  float x, y, z;
  __device__ vec3 &operator+=(float by) {
    x += by, y += by, z += by;
    return *this;
  }
};
} // namespace glm
__global__ void vectors(glm::vec3 *points) {
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} of 'points'
  points[threadIdx.x] += 1;
}
