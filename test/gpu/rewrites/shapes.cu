// The textbook shape for each rewrite, at a size that fills a large GPU:
//
//   cuda-access-lint --verify shapes.cu

// REQUIRES: gpu, nvcc
// RUN: %exits 1 %lint --checks='-*,cuda-access-*,cuda-bank-*' --emit-bundle=%t %s
// RUN: %verify %t | FileCheck %s

constexpr int Side = 8192;

// CHECK-DAG: outer{{ +}}reorder-index{{ +}}identical
static __global__ void outer(const float *u, const float *v, float *table, int rows, int cols) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= rows * cols) return;
  int r = i % rows, c = i / rows;
  table[r * cols + c] = u[r] * v[c];
}

// CHECK-DAG: scale<4>{{ +}}vectorize{{ +}}identical
template <int Run> static __global__ void scale(const float *in, float *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  for (int k = 0; k < Run; ++k)
    out[i * Run + k] = 2 * in[i * Run + k];
}

// CHECK-DAG: scaleEight{{ +}}vectorize{{ +}}identical
static __global__ void scaleEight(const float *in, float *out, int n) {
  int first = (blockIdx.x * blockDim.x + threadIdx.x) * 8;
  for (int k = 0; k < 8; ++k)
    if (first + k < n)
      out[first + k] = 2 * in[first + k];
}

// CHECK-DAG: invert{{ +}}vectorize{{ +}}identical
static __global__ void invert(const unsigned char *in, unsigned char *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  for (int k = 0; k < 16; ++k)
    out[i * 16 + k] = 255 - in[i * 16 + k];
}

// CHECK-DAG: rotate{{ +}}vectorize{{ +}}identical
static __global__ void rotate(const float *in, float *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  out[4 * i] = in[4 * i + 1];
  out[4 * i + 1] = in[4 * i + 2];
  out[4 * i + 2] = in[4 * i + 3];
  out[4 * i + 3] = in[4 * i];
}

// CHECK-DAG: columnSums{{ +}}across-columns{{ +}}identical
static __global__ void columnSums(const float *a, float *sums, int rows, int cols) {
  __shared__ float partial[256];
  int col = blockIdx.x;
  float sum = 0;
  for (int r = threadIdx.x; r < rows; r += blockDim.x)
    sum += a[r * cols + col];
  partial[threadIdx.x] = sum;
  __syncthreads();
  for (int half = blockDim.x / 2; half > 0; half /= 2) {
    if (threadIdx.x < half) partial[threadIdx.x] += partial[threadIdx.x + half];
    __syncthreads();
  }
  if (threadIdx.x == 0) sums[col] = partial[0];
}

// CHECK-DAG: recur{{ +}}transpose-buffer{{ +}}identical
static __global__ void recur(const float *in, float *scratch, float *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  float *own = scratch + i * 91;
  float x = in[i];
  for (int k = 0; k < 91; ++k)
    own[k] = x + k;
  for (int k = 1; k < 91; ++k)
    own[k] += 0.5f * own[90 - k];
  out[i] = own[90];
}

// CHECK-DAG: update{{ +}}reshape-block{{ +}}identical
static __global__ void update(float *a, int rows, int cols) {
  int r = blockIdx.x * blockDim.x + threadIdx.x;
  int c = blockIdx.y * blockDim.y + threadIdx.y;
  if (r < rows && c < cols) a[r * cols + c] += 1;
}

// CHECK-DAG: transpose{{ +}}coarsen-tile{{ +}}identical
static __global__ void transpose(const float *in, float *out, int rows, int cols) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= cols || y >= rows) return;
  out[x * rows + y] = in[y * cols + x];
}

// CHECK-DAG: sums16{{ +}}warp-per-row{{ +}}within tolerance
static __global__ void sums16(const float *a, float *sums, int rows, int cols) {
  int r = blockIdx.x * blockDim.x + threadIdx.x;
  if (r >= rows) return;
  float sum = 0;
  for (int k = 0; k < cols; ++k) sum += a[r * cols + k];
  sums[r] = sum;
}

static __global__ void sums32(const float *a, float *sums, int rows, int cols) {
  int r = blockIdx.x * blockDim.x + threadIdx.x;
  if (r >= rows) return;
  float sum = 0;
  for (int k = 0; k < cols; ++k) sum += a[r * cols + k];
  sums[r] = sum;
}

static __global__ void sums128(const float *a, float *sums, int rows, int cols) {
  int r = blockIdx.x * blockDim.x + threadIdx.x;
  if (r >= rows) return;
  float sum = 0;
  for (int k = 0; k < cols; ++k) sum += a[r * cols + k];
  sums[r] = sum;
}

static __global__ void sums1024(const float *a, float *sums, int rows, int cols) {
  int r = blockIdx.x * blockDim.x + threadIdx.x;
  if (r >= rows) return;
  float sum = 0;
  for (int k = 0; k < cols; ++k) sum += a[r * cols + k];
  sums[r] = sum;
}

// CHECK-DAG: tiled{{ +}}pad-shared{{ +}}identical
static __global__ void tiled(const float *in, float *out, int side) {
  __shared__ float tile[32][32];
  for (int k = 0; k < 32; k += 8)
    tile[threadIdx.y + k][threadIdx.x] = in[(blockIdx.y * 32 + threadIdx.y + k) * side + blockIdx.x * 32 + threadIdx.x];
  __syncthreads();
  for (int k = 0; k < 32; k += 8)
    out[(blockIdx.x * 32 + threadIdx.y + k) * side + blockIdx.y * 32 + threadIdx.x] = tile[threadIdx.x][threadIdx.y + k];
}

// CHECK-DAG: records{{ +}}pad-shared{{ +}}identical
static __global__ void records(const float *in, float *out, int rounds) {
  __shared__ float own[256 * 32];
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  for (int k = 0; k < 32; ++k) own[threadIdx.x * 32 + k] = in[i] + k;
  __syncthreads();
  float sum = 0;
  for (int k = 0; k < rounds; ++k) sum += own[threadIdx.x * 32 + (k * 7 & 31)];
  out[i] = sum;
}

void launchAll(float *a, float *b, float *c, unsigned char *in, unsigned char *out) {
  constexpr int All = Side * Side;
  outer<<<All / 256, 256>>>(a, b, c, Side, Side);
  scale<4><<<All / 4 / 256, 256>>>(a, b, All / 4);
  scaleEight<<<All / 8 / 256, 256>>>(a, b, All);
  invert<<<All / 4 / 256, 256>>>(in, out, All / 4);
  rotate<<<All / 4 / 256, 256>>>(a, b, All / 4);
  columnSums<<<4096, 256>>>(a, b, 16384, 4096);
  update<<<dim3(Side / 4, Side / 4), dim3(4, 4)>>>(a, Side, Side);
  transpose<<<dim3(Side / 32, Side / 32), dim3(32, 32)>>>(a, b, Side, Side);
  sums16<<<All / 16 / 256, 256>>>(a, b, All / 16, 16);
  sums32<<<All / 32 / 256, 256>>>(a, b, All / 32, 32);
  sums128<<<All / 128 / 256, 256>>>(a, b, All / 128, 128);
  sums1024<<<All / 1024 / 256, 256>>>(a, b, All / 1024, 1024);
  tiled<<<dim3(Side / 32, Side / 32), dim3(32, 8)>>>(a, b, Side);
  records<<<All / 16 / 256, 256>>>(a, b, 128);

  constexpr int Threads = 1 << 19;
  float *scratch;
  cudaMalloc(&scratch, Threads * 91 * sizeof(float));
  recur<<<Threads / 256, 256>>>(a, scratch, b, Threads);
  cudaFree(scratch);
}
