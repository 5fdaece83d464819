// Staged rows stay right when a build sets a block that outgrows the tiles.

// REQUIRES: gpu, nvcc
// RUN: rm -rf %t && mkdir %t && cd %t && cp %s set.cu
// RUN: %lint --checks='-*,cuda-access-*' --fix --rewrite=stage-rows set.cu
// RUN: %nvcc set.cu -o fits && ./fits | grep '^0 wrong$'
// RUN: %nvcc -DTHREADS=1024 set.cu -o outgrown && ./outgrown | grep '^0 wrong$'

#include <cstdio>
#include <vector>

#ifndef THREADS
#define THREADS 128
#endif

static __global__ void sumRows(const int *a, int *sums, int columns) {
  const int row = blockIdx.x * blockDim.x + threadIdx.x;
  int sum = 0;
  for (int k = 0; k < columns; ++k)
    sum += a[row * columns + k];
  sums[row] = sum;
}

int main() {
  const int rows = 1024, columns = 100;
  std::vector<int> matrix, sums(rows);
  for (int row = 0; row < rows; ++row)
    matrix.insert(matrix.end(), columns, row);
  int *a = nullptr, *out = nullptr;
  cudaMalloc(&a, rows * columns * sizeof(int));
  cudaMalloc(&out, rows * sizeof(int));
  cudaMemcpy(a, matrix.data(), rows * columns * sizeof(int), cudaMemcpyDefault);
  sumRows<<<rows / THREADS, THREADS>>>(a, out, columns);
  const cudaError_t status =
      cudaMemcpy(sums.data(), out, rows * sizeof(int), cudaMemcpyDefault);
  int wrong = 0;
  for (int row = 0; row < rows; ++row)
    wrong += sums[row] != row * columns;
  if (status != cudaSuccess)
    std::puts(cudaGetErrorName(status));
  else
    std::printf("%d wrong\n", wrong);
}
