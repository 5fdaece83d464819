// RUN: %exits 1 %lint --sort=file --checks='-*,cuda-bounds-*' %s | FileCheck %s --implicit-check-not=warning:

#include <cassert>

__global__ void unguarded(float *a) {
  // CHECK: :[[@LINE+1]]:{{.*}} warning: thread 232 of block 3 writes element 1000 of 'a', which has 1000 [cuda-bounds-index]
  a[blockIdx.x * blockDim.x + threadIdx.x] = 0;
}

__global__ void local(float *a) {
  __shared__ float s[64];
  // CHECK: :[[@LINE+1]]:{{.*}} warning: thread 64 writes element 64 of 's', which has 64
  s[threadIdx.x] = a[0];
}

__global__ void late(float *a, int cols) {
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'blockIdx.x * cols' is worked out in 32 bits and only then widened to 'size_t'{{.*}} [cuda-bounds-overflow]
  const size_t start = blockIdx.x * cols;
  a[start + threadIdx.x] = 0;
}

__global__ void guarded(float *a, int n) {
  const size_t i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) a[i] = 0;
}

__global__ void whole(float *a) { a[blockIdx.x * blockDim.x + threadIdx.x] = 0; }

__global__ void dynamic(float *a) {
  extern __shared__ float s[];
  s[threadIdx.x] = a[0];
}

void constants(int cols) {
  float *a;
  cudaMalloc(&a, 1000 * sizeof(float));
  unguarded<<<4, 256>>>(a);
  guarded<<<4, 256>>>(a, 1000);
  local<<<1, 128>>>(a);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: this launch fails: the block has 2048 threads, and 1024 is the most [cuda-bounds-launch]
  guarded<<<1, dim3(64, 32)>>>(a, 1000);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: this launch fails: the grid's y is 70000
  guarded<<<dim3(1, 70000), 32>>>(a, 1000);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: this launch gives too little shared memory: thread 32 writes element 32 of 's', which has 32
  dynamic<<<1, 128, 128>>>(a);
}

void roundedDown(float *a, int n) {
  late<<<n, 128>>>(a, n);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: the grid is rounded down: 4 blocks of 256 threads {{.*}} n = 1031
  guarded<<<n / 256, 256>>>(a, n);
}

void asserted(int n) {
  assert(n % 256 == 0);
  float *a;
  cudaMalloc(&a, n * sizeof(float));
  guarded<<<n / 256, 256>>>(a, n);
  whole<<<(n + 255) / 256, 256>>>(a);
}

// The one caller's size divides evenly, but the kernel's guard was written for any.
void reusable(float *a, int n) {
  // CHECK: :[[@LINE+2]]:{{.*}} warning: the grid is rounded down: {{.*}} n = 1031
  // CHECK: note: 'reusable' accepts such sizes, though no caller in view passes one
  guarded<<<n / 128, 128>>>(a, n);
}
static void closed(float *a, int n) { guarded<<<n / 128, 128>>>(a, n); }
void even(float *a) {
  reusable(a, 4096);
  closed(a, 4096);
}
