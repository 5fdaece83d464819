// RUN: %exits 1 %lint --sort=file --checks='-*,cuda-sync-*' %s | FileCheck %s --implicit-check-not=warning:

#include <cassert>

__global__ void oneWord(float *a) {
  __shared__ float total;
  // CHECK: :[[@LINE+1]]:{{.*}} warning: race in one statement: thread 1 writes byte 0 of 'total', which thread 0 writes
  total = a[threadIdx.x];
  __syncthreads();
  a[threadIdx.x] = total;
}

__global__ void oneValue(float *a, int *winner) {
  __shared__ float first, sum;
  __shared__ int any;
  first = a[blockIdx.x * blockDim.x + threadIdx.x / 128];
  if (a[threadIdx.x] > 0) any = threadIdx.x;
  const float own = a[threadIdx.x];
  if (threadIdx.x < 2) sum = own + __shfl_xor_sync(3, own, 1);
  __syncthreads();
  winner[threadIdx.x] = first + sum + any;
}

__global__ void forSomeData(float *a) {
  __shared__ float s[128];
  s[threadIdx.x] = a[threadIdx.x];
  if (a[threadIdx.x] > 0)
    // CHECK: :[[@LINE+1]]:{{.*}} warning: race with no barrier between: {{.*}} if the data passes the read's test
    a[threadIdx.x] = s[127 - threadIdx.x];
}

__global__ void lastToArrive(float *a, int *count) {
  __shared__ float s[128];
  s[threadIdx.x] = a[threadIdx.x];
  if (atomicAdd(count, 1) == 127) a[0] = s[127 - threadIdx.x];
}

__global__ void asserted(float *a, int n) {
  assert(n == blockDim.x);
  __shared__ float s[128];
  s[threadIdx.x] = a[threadIdx.x];
  // CHECK: :[[@LINE+1]]:{{.*}} warning: race with no barrier between: thread 0 reads byte 508
  a[threadIdx.x] = s[n - 1 - threadIdx.x];
}

void launch(float *a, int *b, int n) {
  oneWord<<<1, 128>>>(a);
  oneValue<<<1, 128>>>(a, b);
  forSomeData<<<1, 128>>>(a);
  lastToArrive<<<1, 128>>>(a, b);
  asserted<<<1, 128>>>(a, n);
}
