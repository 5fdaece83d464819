// REQUIRES: gpu, nvcc
// RUN: %exits 1 %lint --checks='-*,cuda-access-*' --emit-bundle=%t %s
// RUN: %verify %t | FileCheck %s
// CHECK-COUNT-9: stage-tile{{ +}}identical

#define LAUNCH_GRID(width, height, x, y) dim3((width + x - 1) / x, (height + y - 1) / y)

__global__ void transpose(const float *in, float *out, int rows, int cols) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < cols && y < rows)
    out[x * rows + y] = in[y * cols + x];
}
void runTranspose(const float *in, float *out, int rows, int cols) {
  transpose<<<LAUNCH_GRID(cols, rows, 32, 32), dim3(32, 32)>>>(in, out, rows, cols);
}

// The load is the strided one, and threads return early.
template <typename T> __global__ void gather(const T *in, T *out, int rows, int cols) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= cols || y >= rows) return;
  const T *column = in + (size_t)x * rows;
  out[y * cols + x] = __ldg(&column[y]) * 2;
}
void runGather(const float *in, float *out, const double *wideIn, double *wideOut, int rows, int cols) {
  gather<<<LAUNCH_GRID(cols, rows, 16, 16), dim3(16, 16)>>>(in, out, rows, cols);
  gather<<<LAUNCH_GRID(cols, rows, 16, 16), dim3(16, 16)>>>(wideIn, wideOut, rows, cols);
}

// Several rows for each thread.
__global__ void strips(const float *in, float *out, int rows, int cols) {
  int x = blockIdx.x * 32 + threadIdx.x;
  int y = blockIdx.y * 32 + threadIdx.y;
  for (int j = 0; j < 32; j += 8)
    if (x < cols && y + j < rows) out[x * rows + y + j] = in[(y + j) * cols + x];
}
void runStrips(const float *in, float *out, int rows, int cols) {
  strips<<<LAUNCH_GRID(cols, rows, 32, 32), dim3(32, 8)>>>(in, out, rows, cols);
}

// Stores in both orders, so one of them has to wait for the barrier.
__global__ void bothWays(const float *u, const float *v, float *product, float *mirror, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int j = blockIdx.y * blockDim.y + threadIdx.y;
  if (i < n && j < n) {
    float value = u[i] * v[j];
    product[j * n + i] = value;
    mirror[i * n + j] = value;
  }
}
void runBothWays(const float *u, const float *v, float *product, float *mirror, int n) {
  bothWays<<<LAUNCH_GRID(n, n, 32, 16), dim3(32, 16)>>>(u, v, product, mirror, n);
}

// A batch along z, a block whose sides are no powers of two, and an update.
__global__ void batched(const int *in, int *out, int rows, int cols) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  int plane = threadIdx.z * rows * cols;
  if (x < cols)
    if (y < rows) out[plane + x * rows + y] += in[plane + y * cols + x];
}
void runBatched(const int *in, int *out, int rows, int cols) {
  batched<<<LAUNCH_GRID(cols, rows, 24, 20), dim3(24, 20, 2)>>>(in, out, rows, cols);
}

// In place: each pair of elements belongs to one thread.
__global__ void symmetrize(float *a, int n) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < n && y < x) a[y * n + x] = a[x * n + y];
}
void runSymmetrize(float *a, int n) { symmetrize<<<LAUNCH_GRID(n, n, 32, 8), dim3(32, 8)>>>(a, n); }

// No launch is in view.
__global__ void alone(const float *in, float *out, int rows, int cols) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < cols && y < rows) out[x * rows + y] = in[y * cols + x];
}

__global__ void pairs(const float2 *in, float2 *out, int rows, int cols) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < cols && y < rows) out[x * rows + y] = in[y * cols + x];
}
void runPairs(const float2 *in, float2 *out, int rows, int cols) {
  pairs<<<LAUNCH_GRID(cols, rows, 32, 32), dim3(32, 32)>>>(in, out, rows, cols);
}

__global__ void bytes(const unsigned char *in, unsigned char *out, int rows, int cols) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < cols && y < rows) out[x * rows + y] = in[y * cols + x];
}
void runBytes(const unsigned char *in, unsigned char *out, int rows, int cols) {
  bytes<<<LAUNCH_GRID(cols, rows, 32, 32), dim3(32, 32)>>>(in, out, rows, cols);
}
