// RUN: %exits 1 %lint --sort=file --checks='-*,cuda-access-*,-*-indirect' %s | FileCheck %s --implicit-check-not=warning:

#include <cooperative_groups.h>
namespace cg = cooperative_groups;

__global__ void rows(const float *a, float *sums, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = 0;
  for (int k = 0; k < n; ++k)
    // CHECK: :[[@LINE+1]]:12: warning: each warp reads 32 sectors of 'a' where 4 would do: neighbouring threads are 'n' floats apart [cuda-access-strided]
    sum += a[i * n + k];
  sums[i] = sum;
}
// CHECK: :[[@LINE+1]]:{{.*}} note: 'rows' is launched here with blocks of 128x1x1 threads
void launchRows(float *a, float *sums, int n) { rows<<<n / 128, 128>>>(a, sums, n); }

// Accesses that share a cause make one finding.
__global__ void pairs(const double *in, double *out) {
  // CHECK: :[[@LINE+1]]:14: warning: each warp reads 16 sectors of 'in' where 8 would do: neighbouring threads are 2 doubles apart
  double x = in[2 * threadIdx.x];
  // CHECK: :[[@LINE+1]]:3: note: for the same reason, it writes 16 sectors of 'out' where 8 would do
  out[2 * threadIdx.x] = x;
  // CHECK: note: no launch of 'pairs' is in view: blocks of 256x1x1 threads are assumed
}

__global__ void gridStride(float *a, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    // CHECK: :[[@LINE+1]]:{{.*}} writes 16 sectors of 'a' where 4 would do
    a[4 * i] = 0;
}

__global__ void bumpedPointer(const int *a, int *out, int chunk) {
  const int *p = a + threadIdx.x * chunk;
  int sum = 0;
  for (const int *end = p + chunk; p != end;)
    // CHECK: :[[@LINE+1]]:{{.*}} reads 32 sectors of 'a' where 4 would do: neighbouring threads are 'chunk' ints apart
    sum += *p++;
  out[threadIdx.x] = sum;
}

__global__ void readOnlyCache(const float *a, float *out) {
  // CHECK: :[[@LINE+1]]:{{.*}} reads 32 sectors of 'a'
  out[threadIdx.x] = __ldg(&a[__mul24(threadIdx.x, 64)]);
}

__global__ void atomics(int *bins) {
  // CHECK: :[[@LINE+1]]:{{.*}} updates 32 sectors of 'bins' where 4 would do
  atomicAdd(bins + (threadIdx.x << 3), 1);
  // CHECK: :[[@LINE+1]]:{{.*}} updates 8 sectors of 'bins' where 4 would do
  __nv_atomic_fetch_or(bins + 2 * threadIdx.x, 1, __NV_ATOMIC_RELAXED, __NV_THREAD_SCOPE_DEVICE);
}

__device__ float table[256][256];
__global__ void deviceArray() {
  // CHECK: :[[@LINE+1]]:{{.*}} writes 32 sectors of 'table' where 4 would do: neighbouring threads are 256 floats apart
  table[threadIdx.x][blockIdx.x] = 1;
}

struct Matrix {
  float *cells;
  int width;
  __device__ float &operator()(int row, int column) { return cells[row * width + column]; }
};
__global__ void throughMethod(Matrix m) {
  // CHECK: :[[@LINE+1]]:3: warning: each warp writes 32 sectors of 'm.cells' where 4 would do: neighbouring threads are 'm.width' floats apart
  m(threadIdx.x, threadIdx.y) = 0;
}

__global__ void pointerInMemory(const Matrix *m) {
  // CHECK: :[[@LINE+1]]:{{.*}} writes 32 sectors of 'm->cells'
  m->cells[threadIdx.x * m->width + threadIdx.y] = 0;
}

__global__ void groups(float *a) {
  auto tile = cg::tiled_partition<32>(cg::this_thread_block());
  a[cg::this_grid().thread_rank()] = 1;
  // CHECK: :[[@LINE+1]]:{{.*}} writes 32 sectors of 'a'
  a[tile.thread_rank() * 32 + tile.meta_group_rank()] = 0;
}

__global__ void lambda(float *a) {
  const int step = 16;
  int first = threadIdx.x;
  // CHECK: :[[@LINE+1]]:{{.*}} neighbouring threads are 16 floats apart
  auto clear = [&](int k) { a[first * step + k] = 0; };
  clear(1);
}

#define AT(row, column) a[(row) * 64 + (column)]
template <typename T> __global__ void inMacro(T *a) {
  // CHECK: :[[@LINE+1]]:3: warning: each warp writes 32 sectors of 'a'
  AT(threadIdx.x, 0) = 0;
}
template __global__ void inMacro(float *);
template __global__ void inMacro(int *);

__global__ void narrow(float *a, int n) {
  // CHECK: :[[@LINE+1]]:{{.*}} writes 16 sectors of 'a' where 4 would do: blocks are 2 threads wide, so a warp spans 16 rows
  a[threadIdx.y * n + threadIdx.x] = 0;
}
void launchNarrow(float *a, int n) { narrow<<<1, dim3(2, 64)>>>(a, n); }

__global__ void divided(float *a, int width, int height) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  // CHECK: :[[@LINE+1]]:{{.*}} neighbouring threads are 'width' floats apart
  a[i % height * width + i / height] = 0;
}

// The launch says what the kernel alone leaves open.
__global__ void increment(float *x, int step) {
  // CHECK: :[[@LINE+1]]:{{.*}} writes 12 sectors of 'x' where 4 would do: neighbouring threads are 'step' floats apart
  x[threadIdx.x * step] = 0;
}
static void launchIncrement(float *x, int step) { increment<<<1, 64>>>(x, step); }
void everyThird(float *x) { launchIncrement(x, 3); }

// So does another kernel that is passed the same value.
__global__ void row(float *a, int width) {
  if (threadIdx.x < width) a[threadIdx.x] = 0;
}
__global__ void firstColumn(float *a, int width) {
  // CHECK: :[[@LINE+1]]:{{.*}} 'width' floats apart
  a[threadIdx.x * width] = 0;
}
void borders(float *a, int width) {
  row<<<1, 256>>>(a, width);
  firstColumn<<<1, 256>>>(a, width);
}

// A run-time margin is smaller than the extent that it fits in.
__global__ void window(float *a, int n, int radius) {
  for (int k = 0; k < radius; ++k)
    if (threadIdx.x + radius < n)
      // CHECK: :[[@LINE+1]]:{{.*}} 'n' floats apart
      a[threadIdx.x * n + k] = 0;
}

__device__ void put(float *cell) {
  // CHECK: :[[@LINE+1]]:3: warning: each warp writes 32 sectors of 'a'
  *cell = 0;
}
// CHECK: :[[@LINE+1]]:{{.*}} note: 'put' is called here
__global__ void twoShapes(float *a) { put(a + threadIdx.x * 64 + threadIdx.y); }
void costliestLaunch(float *a) {
  twoShapes<<<4096, dim3(4, 8)>>>(a);
  // CHECK: :[[@LINE+1]]:{{.*}} launched here with blocks of 32x8x1 threads
  twoShapes<<<4096, dim3(32, 8)>>>(a);
}

__global__ void clampedChunk(float *a, int n, int per) {
  int first = (blockIdx.x * blockDim.x + threadIdx.x) * per;
  for (int k = first; k < min(first + per, n); ++k)
    // CHECK: :[[@LINE+1]]:{{.*}} writes 32 sectors of 'a' where 4 would do: neighbouring threads are 'per' floats apart
    a[k] = 0;
}

__global__ void border(float *a, int w, int h, int r) {
  int y = blockIdx.x * blockDim.x + threadIdx.x, x = blockIdx.y * 32 + threadIdx.y;
  if (y >= r && x >= r && y < h - r && x < w - r)
    // CHECK: :[[@LINE+1]]:{{.*}} neighbouring threads are 'w' floats apart
    a[(h - 1 - y) * w + x] = 0;
}

// Where a search stops depends on the data, but its addresses do not.
__global__ void search(const int *a, int *found, int n) {
  for (int k = 0; k < n; ++k)
    // CHECK: :[[@LINE+1]]:{{.*}} 'n' ints apart [cuda-access-strided]
    if (a[threadIdx.x * n + k] == 0) {
      found[threadIdx.x] = k;
      break;
    }
}
