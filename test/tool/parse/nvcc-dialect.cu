// What nvcc accepts, or accepted, parses without error.
// RUN: %lint --checks='-*,cuda-access-*' %s 2>&1 | FileCheck %s --implicit-check-not=recovered
// RUN: %lint --checks='-*,cuda-access-*' %s -- -std=c++11 2>&1 | FileCheck %s --implicit-check-not=recovered
// CHECK: No findings in 5 kernels (1 file).

#if !defined(__NVCC__) || __CUDACC_VER_MAJOR__ < 11
#error user code sees nvcc
#endif
#include <cooperative_groups.h>
#include <cuda_fp16.h>
#include <omp.h>
#ifndef __NVCC__
#error and still does after a system header
#endif

__managed__ int counter;
texture<uchar4, 2, cudaReadModeNormalizedFloat> colours;
texture<float> line;
surface<void, 2> canvas;

__global__ void hints(float *a, float4 *b, half *h) {
  __stcs(a + threadIdx.x, __ldca(a + threadIdx.x) + __ldlu(a));
  __stcg(a + threadIdx.x, 1);
  __stwb(b + threadIdx.x, make_float4(0, 0, 0, 0));
  __stcs(h + threadIdx.x, __ldcs(h + threadIdx.x));
  atomicAdd(b, make_float4(1, 1, 1, 1));
  atomicAdd(&counter, min(1, 2));
  assert(a);
  printf("%f", __shfl_down(a[0], 1));
}

__global__ void textures(float *a) {
  float4 colour = tex2D(colours, 0.5f, 0.5f);
  a[threadIdx.x] = colour.w + tex1Dfetch(line, threadIdx.x);
  surf2Dwrite(colour, canvas, 0, 0);
}

__global__ void child(float *a) { a[threadIdx.x] = 0; }
__global__ void parent(float *a) { child<<<1, 32>>>(a); }

__global__ void lax(float *a, int n) {
  register int i = threadIdx.x;
  float narrowed[] = {n};
  a[i] = narrowed[0];
}

void host(float *a, cudaArray *array, size_t n) {
  cudaDeviceProp properties;
  counter = max(properties.clockRate, properties.memoryClockRate) +
            min(n, sizeof(float)) + min(1.0f, 2.0) + sqrt(2.0) + clock();
  colours.filterMode = cudaFilterModeLinear;
  cudaBindTextureToArray(colours, array);
  cudaBindTexture(0, line, a, n);
  cudaUnbindTexture(line);
  cudaMemPrefetchAsync(a, n, 0);
  cudaSetDevice(omp_get_thread_num());
  cudaThreadSynchronize();
}
