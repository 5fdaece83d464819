// RUN: %exits 1 %lint --checks='-*,cuda-access-*' --explain %s | FileCheck %s

#define CELL a[threadIdx.x * n + threadIdx.y]

// CHECK-DAG: swap-axes{{.*}}the block has only one dimension
__global__ void flat(float *a) { a[threadIdx.x * 64] = 0; }

// CHECK-DAG: swap-axes{{.*}}'out{{.*}}' would become wasteful
__global__ void transpose(const float *in, float *out, int n) {
  out[threadIdx.y * n + threadIdx.x] = in[threadIdx.x * n + threadIdx.y];
}

// CHECK-DAG: swap-axes{{.*}}would stay wasteful
__global__ void bothStrided(float *a) { a[threadIdx.x * 1024 + threadIdx.y * 16] = 0; }

// CHECK-DAG: swap-axes{{.*}}calls '__shfl_down_sync', which depends on who shares a warp
__global__ void shuffles(float *a, int n) {
  a[threadIdx.x * n + threadIdx.y] = __shfl_down_sync(~0u, 1.0f * threadIdx.x, 1);
}

// CHECK-DAG: swap-axes{{.*}}'row' reads 'threadIdx' itself
__device__ int row(int first) { return first + threadIdx.x; }
__global__ void helper(float *a, int n) { a[row(0) * n + threadIdx.y] = 0; }

// CHECK-DAG: swap-axes{{.*}}uses 'threadIdx' as a whole
__global__ void whole(float *a, int n) {
  dim3 t = threadIdx;
  a[t.x * n + t.y] = 0;
}

// CHECK-DAG: swap-axes{{.*}}has code under #if
__global__ void conditional(float *a, int n) {
  a[threadIdx.x * n + threadIdx.y] = 0;
#ifdef MORE
  a[row()] = 1;
#endif
}

// CHECK-DAG: swap-axes{{.*}}uses shared memory without a barrier
__global__ void inStep(float *a, int n) {
  __shared__ float s[32];
  s[threadIdx.x] = 1;
  a[threadIdx.x * n + threadIdx.y] = s[threadIdx.x ^ 1];
}

// CHECK-DAG: swap-axes{{.*}}has inline assembly
__global__ void assembly(float *a, int n) {
  asm volatile("bar.sync 1, 32;");
  a[threadIdx.x * n + threadIdx.y] = 0;
}

// The inner loop would gain more bank conflicts than the store loses sectors.
// CHECK-DAG: swap-axes{{.*}}the kernel as a whole would not improve
__global__ void conflicts(float *a, int n) {
  __shared__ float tile[32][32];
  tile[threadIdx.y][threadIdx.x] = 1;
  __syncthreads();
  float sum = 0;
  for (int k = 0; k < 32; ++k) sum += tile[threadIdx.y][k];
  a[threadIdx.x * n + threadIdx.y] = sum;
}

// CHECK-DAG: swap-axes{{.*}}'~Stamp' reads 'threadIdx' itself
struct Stamp {
  float *cell;
  __device__ ~Stamp() { *cell += threadIdx.x; }
};
__global__ void destructor(float *a, int n) {
  a[threadIdx.x * n + threadIdx.y] = 0;
  Stamp last{a};
}

// CHECK-DAG: swap-axes{{.*}}the code to change is inside a macro
#define QUALIFIED (::threadIdx.x * n + threadIdx.y)
__global__ void qualified(float *a, int n) { a[QUALIFIED] = 0; }

// CHECK-DAG: swap-axes{{.*}}names 'blockDim' in an argument that 'DEBUG' drops
#define DEBUG(test)
__global__ void debugged(float *a, int n) {
  DEBUG(blockDim.x == 32);
  a[threadIdx.x * n + threadIdx.y] = 0;
}
