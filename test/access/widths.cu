// Accesses become the instructions that nvcc makes of them.
// RUN: %exits 1 %lint --sort=file --checks='-*,cuda-access-*' %s | FileCheck %s --implicit-check-not=warning:
// RUN: %exits 1 %lint --sort=file --checks='-*,cuda-access-*' %s -- -arch=sm_100 | FileCheck %s --check-prefix=NEW

__global__ void whole(const float4 *__restrict__ in, float4 *__restrict__ out) {
  const int i = threadIdx.x;
  out[i].x = in[i].x;
  out[i].y = in[i].y;
  out[i].z = in[i].z;
  out[i].w = in[i].w;
}

// Each store may change what the next load reads.
__global__ void mayAlias(const float2 *in, float *other, float2 *out) {
  const int i = threadIdx.x;
  // CHECK: :[[@LINE+1]]:{{.*}} warning: each warp reads 8 sectors of 'in' where 4 would do
  other[i] = in[i].x;
  other[i + 1024] = in[i].y;
}

__global__ void gap(float4 *out) {
  // CHECK: :[[@LINE+1]]:{{.*}} warning: each warp writes 16 sectors of 'out' where 4 would do
  out[threadIdx.x].x = 0;
  out[threadIdx.x].w = 0;
}

__global__ void narrowed(const float4 *in, float *out) {
  // CHECK: :[[@LINE+1]]:{{.*}} warning: each warp reads 16 sectors of 'in' where 4 would do
  const float4 all = in[threadIdx.x];
  out[threadIdx.x] = all.y;
}

__device__ __align__(8) float pairs[4096];
__global__ void alignedTable(float *out) {
  out[threadIdx.x] = pairs[2 * threadIdx.x] * pairs[2 * threadIdx.x + 1];
}

// nvcc leaves a constant table in global memory.
__device__ const float table[512] = {1};
__global__ void constantTable(float *out) {
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} of 'table' {{.*}} 16 floats apart
  out[threadIdx.x] = table[16 * threadIdx.x];
}

struct alignas(32) Octet {
  float v[8];
};
// NEW: of 'table'
// NEW-NOT: of 'octets'
// CHECK: :[[@LINE+1]]:{{.*}} warning: each warp writes 32 sectors of 'octets' where 16 would do
__global__ void wide(Octet *octets) { octets[threadIdx.x] = {}; }
