// RUN: %exits 1 %lint --sort=file --checks='-*,cuda-sync-*' %s | FileCheck %s --implicit-check-not=warning:

#include <cassert>
#include <cooperative_groups.h>
#include <cstdint>
namespace cg = cooperative_groups;

__global__ void reverse(float *a) {
  __shared__ float s[128];
  s[threadIdx.x] = a[threadIdx.x];
  // CHECK: :[[@LINE+1]]:{{.*}} warning: race with no barrier between: thread {{[0-9]+}} reads byte {{[0-9]+}} of 's', which thread {{[0-9]+}} writes [cuda-sync-race]
  a[threadIdx.x] = s[127 - threadIdx.x];
}

__device__ float broadcast(float value) {
  __shared__ float slot;
  if (threadIdx.x == 0) slot = value;
  __syncthreads();
  return slot;
}
__global__ void twice(float *a) {
  const float first = broadcast(a[0]);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: race with no barrier between: thread 0 writes byte 0 of 'slot', which thread 32 reads
  a[threadIdx.x] = first + broadcast(a[1]);
}

// The second round exists only for sizes that meet the host's assertion.
__global__ void refill(const float *in, float *out, int64_t total, int64_t rows, int64_t cols) {
  __shared__ float tile[128];
  for (int64_t layer = 0; layer < total / (rows * cols); ++layer) {
    // CHECK: :[[@LINE+1]]:{{.*}} warning: race with no barrier between: thread {{[0-9]+}} writes
    tile[threadIdx.x] = in[layer * 128 + threadIdx.x];
    __syncthreads();
    out[layer * 128 + threadIdx.x] = tile[127 - threadIdx.x];
  }
}

__global__ void lanes(float *a) {
  __shared__ volatile float s[128];
  s[threadIdx.x] = a[threadIdx.x];
  // CHECK: :[[@LINE+1]]:{{.*}} warning: race within a warp, with no __syncwarp() between
  a[threadIdx.x] = s[threadIdx.x ^ 1];
}

__global__ void someWait(int *a) {
  if (threadIdx.x < 32) {
    // CHECK: :[[@LINE+1]]:{{.*}} warning: not all threads reach this barrier: thread 0 waits here, and thread 32 goes on without it [cuda-sync-barrier]
    __syncthreads();
    __threadfence_block();
  }
  __syncthreads();
  a[threadIdx.x] = 1;
}

__global__ void ordered(float *a, int n) {
  __shared__ float s[128];
  __shared__ int flag, count;
  if (threadIdx.x >= n) return;
  flag = 1;
  s[threadIdx.x] = a[threadIdx.x];
  __syncwarp();
  const float neighbour = s[threadIdx.x ^ 1];
  atomicAdd(&count, flag);
  cg::this_thread_block().sync();
  for (int step = 64; step > 0; step /= 2) {
    if (threadIdx.x < step) s[threadIdx.x] += s[threadIdx.x + step];
    __syncthreads();
  }
  a[threadIdx.x] = s[0] + neighbour + count;
}

__global__ void numbered(float *a) {
  __shared__ float s[128];
  s[threadIdx.x] = a[0];
  __barrier_sync(0);
  a[threadIdx.x] = s[127 - threadIdx.x];
}

__global__ void flagged(float *a) {
  __shared__ volatile int ready;
  __shared__ float value;
  if (threadIdx.x == 0) ready = 0;
  __syncthreads();
  if (threadIdx.x == 0) {
    value = a[0];
    __threadfence_block();
    ready = 1;
  }
  while (!ready) {}
  a[threadIdx.x] = value;
}

void launch(float *a, float *b, int *c, int64_t total, int64_t rows, int64_t cols, int64_t layers) {
  reverse<<<1, 128>>>(a);
  numbered<<<1, 128>>>(a);
  flagged<<<1, 128>>>(a);
  twice<<<1, 128>>>(a);
  lanes<<<1, 128>>>(a);
  someWait<<<1, 128>>>(c);
  ordered<<<1, 128>>>(a, 128);
  assert(total == rows * cols * layers);
  refill<<<1, 128>>>(a, b, total, rows, cols);
}
