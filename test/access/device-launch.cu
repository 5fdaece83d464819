// A kernel that device code launches has threads of its own: the launching warp makes none of its
// accesses.
// RUN: %exits 1 %lint --sort=file --checks='-*,cuda-access-*' %s | FileCheck %s --implicit-check-not=warning: --implicit-check-not='is called here'

__global__ void clearRow(float *a, int row, int n) { a[row * n + threadIdx.x] = 0; }
template <class T> __global__ void clear(T *row) { row[threadIdx.x] = 0; }

__global__ void byIndex(float *a, int n) { clearRow<<<1, n>>>(a, threadIdx.x, n); }
__global__ void byPointer(float *a, int n) { clear<<<1, n>>>(a + threadIdx.x * n); }

__device__ void start(float *a, int row, int n) { clearRow<<<1, n>>>(a, row, n); }
__global__ void throughHelper(float *a, int n) { start(a, threadIdx.x, n); }

__global__ void child(float *a, int first) {
  // CHECK: :[[@LINE+1]]:3: warning: each warp writes 32 sectors of 'a' where 4 would do
  a[first + 64 * threadIdx.x] = 0;
}

// The arguments are the launching warp's work.
__global__ void parent(float *a, const int *firsts) {
  // CHECK: :[[@LINE+1]]:{{.*}} warning: each warp reads 32 sectors of 'firsts' where 4 would do
  child<<<1, 32>>>(a, firsts[64 * threadIdx.x]);
}
