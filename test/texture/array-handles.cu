// RUN: not %lint --checks='-*,cuda-texture-*' %s | FileCheck %s --implicit-check-not=warning:

#include "Inputs/objects.h"

#define UPLOAD(to, from) cudaMemcpyAsync(to, from, 64, cudaMemcpyHostToDevice)
void copies(cudaArray_t array, char *host, cudaArray_t *table) {
  // CHECK: :[[@LINE+1]]:10: warning: 'cudaMemcpyAsync' takes linear memory, but this is a CUDA array: use 'cudaMemcpy2DToArray' [cuda-texture-channels]
  UPLOAD(array, host);
  // CHECK: :[[@LINE+1]]:25: warning: 'cudaMemcpy2D' takes linear memory, but this is a CUDA array: use 'cudaMemcpy2DFromArray'
  cudaMemcpy2D(host, 8, (void *)array, 8, 8, 8, cudaMemcpyDeviceToHost);
  // CHECK: :[[@LINE+1]]:12: warning: 'cudaFree' takes linear memory, but this is a CUDA array: use 'cudaFreeArray'
  cudaFree(array);
  cudaMemcpy2DToArray(array, 0, 0, host, 8, 8, 8, cudaMemcpyHostToDevice);
  cudaMemcpy(table, &array, sizeof(array), cudaMemcpyHostToDevice);
}

template <typename T> void clear(T *memory) {
  // CHECK: :[[@LINE+1]]:14: warning: 'cudaMemset' takes linear memory
  cudaMemset(memory, 0, 64);
}
void throughVoid() { clear<void>(arrayOf<char>()); }

void linearInDisguise(char *host) {
  cudaArray *memory;
  cudaMalloc((void **)&memory, 64);
  UPLOAD(memory, host);
}

void driver(CUarray array, char *host) {
  // CHECK: :[[@LINE+1]]:16: warning: 'cuMemcpyHtoD' takes linear memory, but this is a CUDA array: use 'cuMemcpy2D'
  cuMemcpyHtoD((CUdeviceptr)array, host, 64);
}
