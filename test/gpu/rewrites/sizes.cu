// Times the kernels of a plain --fix over sizes and blocks that suit them and
// that do not. The test builds this file as it is and fixed, and compares.

// REQUIRES: gpu, nvcc
// RUN: rm -rf %t && mkdir %t && cd %t && cp %s fixed.cu
// The product keeps a finding: in blocks of 32x8, a warp still spans four rows.
// RUN: %exits 1 %lint --checks='-*,cuda-access-*' --fix fixed.cu
// RUN: %nvcc -O3 -arch=native %s -o before && %nvcc -O3 -arch=native fixed.cu -o after
// RUN: ./before > before.txt && ./after > after.txt
// RUN: %python %S/compare_times.py before.txt after.txt

#include <algorithm>
#include <cstdio>
#include <vector>

__global__ void product(const float *a, const float *b, float *c, int n) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  int col = blockIdx.y * blockDim.y + threadIdx.y;
  if (row >= n || col >= n) return;
  float sum = 0;
  for (int k = 0; k < n; ++k) sum += a[row * n + k] * b[k * n + col];
  c[row * n + col] = sum;
}

__global__ void scale(const float *in, float *out, int rows, int cols) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  int col = blockIdx.y * blockDim.y + threadIdx.y;
  if (row < rows && col < cols) out[row * cols + col] = 2 * in[row * cols + col];
}

__global__ void transpose(const float *in, float *out, int rows, int cols) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < cols && y < rows) out[x * rows + y] = in[y * cols + x];
}

__global__ void gemv(const float *a, const float *x, float *y, int rows, int cols) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= rows) return;
  float sum = 0;
  for (int k = 0; k < cols; ++k) sum += a[row * cols + k] * x[k];
  y[row] = sum;
}

__global__ void dots(const float *a, const float *b, float *y, int rows, int cols) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= rows) return;
  float sum = 0;
  for (int k = 0; k < cols; ++k) sum += a[row * cols + k] * b[row * cols + k];
  y[row] = sum;
}

__global__ void logSumExp(const float *a, const float *, float *y, int rows, int cols) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= rows) return;
  float most = -1e30f, sum = 0;
  for (int k = 0; k < cols; ++k) most = fmaxf(most, a[row * cols + k]);
  for (int k = 0; k < cols; ++k) sum += expf(a[row * cols + k] - most);
  y[row] = most + logf(sum);
}

__global__ void inMemory(const float *__restrict__ a, const float *__restrict__ x, float *__restrict__ y, int rows, int cols) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row < rows)
    for (int k = 0; k < cols; ++k) y[row] += a[row * cols + k] * x[k];
}

__global__ void wide(const float *words, const float *, float *y, int rows, int cols) {
  const double *a = (const double *)words;
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= rows) return;
  double sum = 0;
  for (int k = 0; k < cols; ++k) sum += a[row * cols + k];
  y[row] = sum;
}

__global__ void bytes(const float *words, const float *, float *y, int rows, int cols) {
  const unsigned char *a = (const unsigned char *)words;
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= rows) return;
  unsigned sum = 0;
  for (int k = 0; k < cols; ++k) sum += a[row * cols + k];
  y[row] = sum;
}

__global__ void fill(float *a) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  a[i] = (i * 2654435761u >> 20) / 4096.0f;
}

__global__ void hash(const unsigned *a, unsigned *total) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (a[i]) atomicAdd(total + i % 1024, a[i] * (2 * i + 1));
}

constexpr int Floats = 1 << 28;
static float *a, *b, *out;

// Prints the case, a hash of its output, and its median time in microseconds.
template <typename Launch> void measure(const char *kernel, int rows, int cols, dim3 block, Launch launch) {
  cudaEvent_t start, stop;
  cudaEventCreate(&start);
  cudaEventCreate(&stop);
  cudaMemset(out, 0, (Floats / 4 + 1024) * sizeof(float));
  std::vector<float> times(9);
  for (float &time : times) {
    cudaEventRecord(start);
    launch();
    cudaEventRecord(stop);
    cudaEventSynchronize(stop);
    cudaEventElapsedTime(&time, start, stop);
  }
  std::sort(times.begin(), times.end());
  unsigned totals[1024], sum = 0;
  hash<<<Floats / 4 / 256, 256>>>((unsigned *)out, (unsigned *)out + Floats / 4);
  cudaMemcpy(totals, out + Floats / 4, sizeof totals, cudaMemcpyDefault);
  for (unsigned total : totals) sum += total;
  std::printf("%s/%dx%d/%ux%u %s:%08x %.1f\n", kernel, rows, cols, block.x, block.y,
              cudaGetErrorName(cudaGetLastError()), sum, 1000 * times[4]);
}

static dim3 cover(int x, int y, dim3 block) { return dim3((x + block.x - 1) / block.x, (y + block.y - 1) / block.y); }

// No launch names a kernel, so the linter knows nothing of these sizes.
int main() {
  for (float **buffer : {&a, &b, &out}) {
    cudaMalloc(buffer, Floats * sizeof(float));
    fill<<<Floats / 256, 256>>>(*buffer);
  }
  void *volatile kernel = nullptr;
  const auto run = [&](dim3 grid, dim3 block, std::vector<void *> arguments) {
    cudaLaunchKernel(kernel, grid, block, arguments.data(), 0, nullptr);
  };
  for (dim3 block : {dim3(32, 32), dim3(32, 8), dim3(16, 16), dim3(33, 7), dim3(128, 2)}) {
    kernel = (void *)product;
    for (int n : {2048, 333})
      measure("product", n, n, block, [&] { run(cover(n, n, block), block, {&a, &b, &out, &n}); });
    for (int2 size : {int2{8192, 8192}, int2{4099, 4101}, int2{1 << 20, 33}, int2{1 << 20, 20}}) {
      kernel = (void *)scale;
      measure("scale", size.x, size.y, block, [&] { run(cover(size.x, size.y, block), block, {&a, &out, &size.x, &size.y}); });
      kernel = (void *)transpose;
      measure("transpose", size.y, size.x, block, [&] { run(cover(size.x, size.y, block), block, {&a, &out, &size.y, &size.x}); });
    }
  }
  const std::pair<const char *, void *> rowKernels[] = {
      {"gemv", (void *)gemv}, {"dots", (void *)dots}, {"logSumExp", (void *)logSumExp},
      {"inMemory", (void *)inMemory}, {"wide", (void *)wide}, {"bytes", (void *)bytes}};
  for (const auto &named : rowKernels)
    for (int3 size : {int3{131072, 1024, 256}, int3{131072, 1024, 1024}, int3{4096, 4096, 256}, int3{4096, 4096, 32},
                      int3{131072, 1023, 256}, int3{65536, 1056, 256}, int3{1 << 18, 300, 128}, int3{1 << 18, 384, 128},
                      int3{1 << 19, 160, 256}, int3{1 << 19, 128, 256}, int3{1 << 20, 96, 256}, int3{1 << 20, 48, 256},
                      int3{1 << 21, 32, 256}, int3{1 << 22, 16, 256}, int3{1 << 22, 18, 256}, int3{1 << 23, 8, 256},
                      int3{1 << 24, 3, 256}, int3{1 << 24, 1, 100}}) {
      kernel = named.second;
      measure(named.first, size.x, size.y, size.z, [&] { run(cover(size.x, 1, size.z), size.z, {&a, &b, &out, &size.x, &size.y}); });
    }
}
