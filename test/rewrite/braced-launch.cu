// RUN: %exits 1 %lint --diff --checks='-*,cuda-access-*' %s 2>&1 | FileCheck %s --implicit-check-not=dropped
// CHECK: +  k<<<dim3(grid.y, grid.x), {32, 16}>>>(a, n);

static __global__ void k(float *a, int n) {
  int row = blockIdx.x * blockDim.x + threadIdx.x, column = blockIdx.y * blockDim.y + threadIdx.y;
  a[row * n + column] += 1;
}
void run(float *a, int n) {
  dim3 grid(4, 8);
  k<<<{grid}, {16, 32}>>>(a, n);
}
