// Correct idioms that a pattern matcher would flag.
// RUN: %lint --checks='-*,cuda-access-*' %s | count 0

__global__ void broadcast(const float *a, float *out, int n) {
  out[threadIdx.x] = a[blockIdx.x * n] + a[threadIdx.x / 32 * 1024];
}

__global__ void oneLane(float *a) {
  if (threadIdx.x == 0) a[threadIdx.x * 64] = 0;
  if (threadIdx.x % 32 == 0) a[threadIdx.x * 64] = 0;
  if (threadIdx.x & 31) return;
  a[threadIdx.x * 64] = 0;
}

__device__ bool isLeader() {
  unsigned lane;
  asm("mov.u32 %0, %%laneid;" : "=r"(lane));
  return lane == 0;
}
__global__ void leader(float *a) {
  if (isLeader()) a[threadIdx.x * 64] = 0;
}

__global__ void permutations(float *a) {
  a[threadIdx.x ^ 5] = a[31 - threadIdx.x % 32] + a[threadIdx.x * 7 % 32];
}

__global__ void misaligned(const char *bytes, float *a) {
  a[threadIdx.x + 1] = bytes[threadIdx.x + 3];
}

__global__ void wide(double *d, float4 *v, float *f) {
  d[threadIdx.x] = 0;
  v[threadIdx.x] = *reinterpret_cast<float4 *>(f + 4 * threadIdx.x);
}

__constant__ float weights[1024];
__device__ float third(const float *p) { return p[threadIdx.x * 3]; }
__global__ void otherSpaces(float *out) {
  extern __shared__ float staged[];
  float own[768] = {};
  out[threadIdx.x] = third(staged) + third(own) + third(weights);
}

// Nothing says that these strides are more than one element.
__global__ void axpy(const float *x, int incx, float *y, int incy, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i * incy] += x[i * incx];
}
__global__ void byteStrides(char *tensor, size_t s0, size_t s1) {
  *(float *)(tensor + threadIdx.x * s0 + blockIdx.x * s1) = 0;
}
__global__ void eitherLayout(float *a, int n, bool transposed) {
  a[transposed ? threadIdx.x * n + threadIdx.y : threadIdx.y * n + threadIdx.x] = 0;
}

// One thread of the grid does the tail.
__global__ void vectorWithTail(float *a, int n) {
  int i = 4 * (blockIdx.x * blockDim.x + threadIdx.x);
  if (i + 3 < n) *(float4 *)(a + i) = float4{};
  else for (int k = i; k < n; ++k) a[k] = 0;
}
__global__ void loopWithTail(float *a, int n) {
  int i = 4 * threadIdx.x;
  for (; i + 3 < n; i += 4 * blockDim.x) *(float4 *)(a + i) = float4{};
  for (; i < n; ++i) a[i] = 0;
}

// The launches rule the waste out.
__global__ void columnBlock(float *a, int n) { a[threadIdx.x * n + threadIdx.y] = 0; }
__global__ void deadBranch(float *a, int mode) {
  switch (mode) {
  case 1: a[threadIdx.x] = 0; break;
  default: a[threadIdx.x * 64] = 0;
  }
}
void launch(float *a, int n) {
  dim3 block;
  block.y = 256;
  columnBlock<<<1, block>>>(a, n);
  deadBranch<<<1, 64>>>(a, 1);
}

__global__ void reassigned(float *a) {
  int i = threadIdx.x * 64;
  int &alias = i;
  alias /= 64;
  int steps[2] = {1, 64};
  a[i * steps[0]] = 0;
}

__device__ int depth(int n) { return n ? depth(n - 1) + 64 : 0; }
__global__ void recursion(float *a) { a[depth(threadIdx.x)] = 1 / (threadIdx.x - threadIdx.x); }

// A shift by an amount that is not modelled says nothing of the stride.
__global__ void powerOfTwo(float *a, unsigned width) {
  unsigned x = threadIdx.x & (width - 1), y = threadIdx.x >> (__ffs(width) - 1);
  a[y * width + x] = 0;
}

// Only the first passes of a butterfly leave gaps.
__global__ void butterfly(int *a, unsigned n) {
  for (unsigned k = 2; k <= n; k *= 2)
    for (unsigned j = k >> 1; j > 0; j >>= 1)
      if ((threadIdx.x ^ j) > threadIdx.x) a[threadIdx.x] = 0;
}
__global__ void mergeStep(int *a, unsigned stride) {
  unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= stride) a[2 * i - (i & (stride - 1))] = 0;
}

// The compiler joins these four loads.
__global__ void promisedAlignment(const float *a, float *out) {
  a = (const float *)__builtin_assume_aligned(a, 16);
  int i = 4 * threadIdx.x;
  out[threadIdx.x] = a[i] + a[i + 1] + a[i + 2] + a[i + 3];
}
