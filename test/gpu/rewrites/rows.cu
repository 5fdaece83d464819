// REQUIRES: gpu, nvcc
// RUN: %exits 1 %lint --checks='-*,cuda-access-*' --emit-bundle=%t %s
// RUN: %verify %t | FileCheck %s
// CHECK-DAG: gemv{{ +}}vectorize{{ +}}identical
// CHECK-DAG: gemv{{ +}}stage-rows{{ +}}identical
// CHECK-DAG: gemv{{ +}}warp-per-row{{ +}}within tolerance

__global__ void gemv(const float *a, const float *x, float *y, int rows, int cols) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= rows)
    return;
  float sum = 0;
  for (int k = 0; k < cols; ++k)
    sum += a[(size_t)row * cols + k] * x[k];
  y[row] = sum;
}
void runGemv(const float *a, const float *x, float *y, int rows, int cols) {
  gemv<<<(rows + 255) / 256, 256>>>(a, x, y, rows, cols);
}

// Several passes, a row pointer, and stores.
template <typename T>
__global__ void softmax(const T *__restrict__ in, T *__restrict__ out, int height, int width) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < height) {
    const T *row = in + i * width;
    T most = -1e30f;
    for (int j = 0; j < width; j++)
      if (row[j] > most) most = row[j];
    T sum = 0;
    for (int j = 0; j < width; j++) {
      int at = i * width + j;
      out[at] = exp(row[j] - most);
      sum += out[at];
    }
    for (int j = 0; j <= width - 1; j++) out[i * width + j] /= sum;
  }
}
void runSoftmax(const float *in, float *out, int height, int width) {
  softmax<<<(height + 95) / 96, 96>>>(in, out, height, width);
}

// Rows of different lengths, lanes that sit out, and a block that ends mid-warp.
__global__ void triangle(double *a, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n || i % 5 == 3) return;
  double running = 0;
  for (int j = 0; j <= i; ++j) {
    running += a[i * n + j];
    if (j % 2) a[i * n + j] = running;
  }
}
void runTriangle(double *a, int n) { triangle<<<(n + 49) / 50, 50>>>(a, n); }

// No launch is in view, and the sum is kept in memory.
__global__ void accumulate(const int *__restrict__ a, int *__restrict__ sums, int m, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x, j;
  if (i < m)
    for (j = 0; j < n; j++)
      sums[i] += a[i * n + j];
}
