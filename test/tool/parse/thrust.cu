// Thrust and CUB are found, and do not take the parser for nvcc.
// RUN: %lint %s 2>&1 | FileCheck %s --implicit-check-not=recovered
// CHECK: No findings in 1 kernel (1 file).

#include <cub/warp/warp_reduce.cuh>
#include <thrust/complex.h>

__global__ void sum(float *a) {
  __shared__ cub::WarpReduce<float>::TempStorage storage;
  a[threadIdx.x] = cub::WarpReduce<float>(storage).Sum(
      thrust::complex<float>(a[threadIdx.x]).real());
}
