// REQUIRES: gpu, nvcc
// RUN: %exits 1 %lint --checks='-*,cuda-access-*' --emit-bundle=%t %s
// RUN: %verify %t | FileCheck %s
// CHECK-COUNT-10: interleave{{ +}}identical

template <typename T, int PerThread> __global__ void limited(T *values, T base, size_t n) {
  size_t blockFirst = size_t(blockIdx.x) * blockDim.x * PerThread;
  size_t first = blockFirst + threadIdx.x * PerThread;
  for (size_t i = first; i < first + PerThread && i < n; ++i)
    values[i] += base;
}
void runLimited(int *values, size_t n) { limited<int, 32><<<(n + 2047) / 2048, 64>>>(values, 7, n); }

__global__ void guarded(const float *__restrict__ in, float *__restrict__ out, int n) {
  int tid = blockIdx.x * blockDim.x + threadIdx.x;
  for (int k = 0; k < 16; k++) {
    int i = tid * 16 + k;
    if (i < n) out[i] = 2 * in[i];
  }
}
void runGuarded(const float *in, float *out, int n) { guarded<<<(n + 4095) / 4096, 256>>>(in, out, n); }

__global__ void clipped(float *a, int n) {
  int tid = blockIdx.x * blockDim.x + threadIdx.x;
  int threads = gridDim.x * blockDim.x;
  int chunk = (n + threads - 1) / threads;
  int begin = tid * chunk;
  if (begin >= n) return;
  int end = min(begin + chunk, n);
  for (int i = begin; i < end; i++) a[i] *= 3;
}
void runClipped(float *a, int n) { clipped<<<(n + 9999) / 10000, 100>>>(a, n); }

// The last thread takes the remainder, which is everything if the chunks are empty.
__global__ void leftover(double *a, int n) {
  int threads = gridDim.x * blockDim.x, chunk = n / threads;
  int tid = blockIdx.x * blockDim.x + threadIdx.x;
  int end = tid == threads - 1 ? n : (tid + 1) * chunk;
  int i;
  for (i = tid * chunk; i < end; i++) a[i] += i;
}
void runLeftover(double *a, int n) { leftover<<<1024, 256>>>(a, n); }

// The first threads take one element of the remainder each.
__global__ void balanced(float *a, int n) {
  int tid = blockIdx.x * blockDim.x + threadIdx.x;
  int threads = gridDim.x * blockDim.x;
  int chunk = n / threads, extra = n % threads;
  int begin = tid * chunk + min(tid, extra);
  for (int i = begin; i < begin + chunk + (tid < extra); ++i) a[i] += tid;
}
void runBalanced(float *a, int n) { balanced<<<64, 96>>>(a, n); }

__global__ void breaks(float *a, int n) {
  const int first = (blockIdx.x * blockDim.x + threadIdx.x) * 8;
#pragma unroll
  for (int k = 0; k < 8; ++k) {
    if (first + k >= n) break;
    a[first + k] += k;
  }
}
void runBreaks(float *a, int n) { breaks<<<(n + 1023) / 1024, 128>>>(a, n); }

__global__ void twoLoops(float *a, int n) {
  int first = (blockIdx.x * blockDim.x + threadIdx.x) * 12;
  if (first + 12 <= n) {
    for (int k = 0; k < 12; ++k) a[first + k] += 1;
  } else {
    for (int i = first; i < n; ++i) a[i] += 2;
  }
}
void runTwoLoops(float *a, int n) { twoLoops<<<(n + 1535) / 1536, 128>>>(a, n); }

__global__ void gridStride(float *a, int n) {
  int tid = blockIdx.x * blockDim.x + threadIdx.x;
  for (int base = tid * 16; base < n; base += gridDim.x * blockDim.x * 16)
    for (int k = 0; k < 16 && base + k < n; ++k) a[base + k] -= 1;
}
void runGridStride(float *a, int n) { gridStride<<<1024, 256>>>(a, n); }

__global__ void spelledWithWhile(float *a, int n) {
  int i = (blockIdx.x * blockDim.x + threadIdx.x) * 20;
  const int end = min(i + 20, n);
  while (i < end) {
    a[i] = -a[i];
    ++i;
  }
}
void runWhile(float *a, int n) { spelledWithWhile<<<(n + 2559) / 2560, 128>>>(a, n); }

// A row is a chunk too, and its thread may load values of its own.
__global__ void scaleRows(float *__restrict__ a, const float *__restrict__ scales, int rows, int cols) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= rows) return;
  float *cells = a + (size_t)row * cols;
  const float scale = scales[row];
  for (int j = 0; j < cols; ++j) cells[j] *= scale;
}
void runScaleRows(float *a, const float *scales, int rows, int cols) {
  scaleRows<<<(rows + 127) / 128, 128>>>(a, scales, rows, cols);
}
