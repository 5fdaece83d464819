// RUN: %exits 1 %lint --sort=file --checks='-*,cuda-bounds-*' %s | FileCheck %s --implicit-check-not=warning:

#include <cstdlib>
#include <typeinfo>

__constant__ int table[8];
__global__ void clear(float *a) { a[threadIdx.x] = 0; }

void wrong(int n) {
  float *device, *host = (float *)malloc(n * sizeof(float)), small[16];
  int *pinned;
  cudaMalloc(&device, n * sizeof(float));
  cudaMallocHost(&pinned, 32);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'n' counts the elements of 'device', where bytes are due: each 'float' has 4 [cuda-bounds-copy]
  cudaMemcpy(device, host, n, cudaMemcpyHostToDevice);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 128 bytes are more than the 64 that 'small' has
  cudaMemcpy(small, device, 128, cudaMemcpyDeviceToHost);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: the direction contradicts the pointers: 'host' is host memory
  cudaMemcpy(host, device, n * sizeof(float), cudaMemcpyHostToDevice);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: the direction contradicts the pointers: 'pinned' is host memory
  cudaMemcpyToSymbol(table, pinned, 32, 0, cudaMemcpyDeviceToDevice);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'host' is host memory, which cudaMemset cannot set
  cudaMemset(host, 0, 4);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'clear' gets host memory as 'a'
  clear<<<1, 1>>>(host);
}

void quarters() {
  const int n = 4096, bytes = n * sizeof(float);
  float *device, *pinned;
  cudaMalloc(&device, bytes);
  cudaMallocHost(&pinned, bytes);
  clear<<<1, 32>>>(pinned);
  for (int i = 0; i < 4; ++i)
    cudaMemcpyAsync(pinned + i * n / 4, device + i * n / 4, bytes / 4, cudaMemcpyDeviceToHost);
}

template <typename Real> void byType(const void *from) {
  Real *device;
  cudaMalloc(&device, 8 * sizeof(Real));
  if (typeid(Real) == typeid(double))
    cudaMemcpy(device, from, 8 * sizeof(double), cudaMemcpyHostToDevice);
}
template void byType<float>(const void *);
