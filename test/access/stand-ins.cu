// What stands in for run-time values must neither hide waste nor invent it.
// RUN: %exits 1 %lint --sort=file --checks='-*,cuda-access-*' %s | FileCheck %s --implicit-check-not=warning:

__global__ void window(float *image, int origin, int left, int width) {
  const int x = origin + blockIdx.x * blockDim.x + threadIdx.x;
  if (x >= left && x < left + width)
    // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} 8 floats apart
    image[8 * x] = 0;
}

// Whatever `n` is, two lanes pass.
__global__ void lastTwo(float *a, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n - 2 && i < n)
    a[8 * i] = 0;
}

__global__ void sampled(const float *in, float *out, int width, int step) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = in[i / (width / step) * step * width + i % (width / step) * step];
}

__global__ void windows(const float *taps, float *out, int frames, int length, int hop, int track) {
  const int t = blockIdx.x * blockDim.x + threadIdx.x;
  for (int f = t < length ? 0 : (t - length) / hop + 1; f < min(t / hop + 1, frames); ++f)
    out[t] += taps[(blockIdx.y * length + t - f * hop) * frames + f];
}

struct Pair {
  float a, b;
};
__global__ void stridedPairs(Pair *pairs, int step) {
  // CHECK: :[[@LINE+1]]:{{.*}} warning: each warp writes 8 sectors of 'pairs' where 4 would do: neighbouring threads are a whole 'Pair'
  pairs[threadIdx.x * step] = {0, 0};
}

__global__ void bits(float *a) {
  const int i = threadIdx.x;
  a[i << __popc(0)] = 0;
  a[(i << 3) >> __ffs(4)] = 0;
  a[i * (33 - __clz(0))] = 0;
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} 6 floats apart
  a[i * (__popc(0x8001F) + __ffs(0) + __clzll(-1))] = 0;
}

__global__ void reversed(float *a) {
  // CHECK: :[[@LINE+1]]:{{.*}} warning: each warp writes {{.*}}32 sectors
  a[__brev(threadIdx.x) >> 16] = 0;
}

__global__ void search(const float *keys, const float *wanted, int *found, int n) {
  int low = 0, high = n;
  while (high - low > 1) {
    const int middle = (low + high) / 2;
    // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} of 'keys' {{.*}} [cuda-access-indirect]
    if (keys[middle] > wanted[threadIdx.x])
      high = middle;
    else
      low = middle;
  }
  found[threadIdx.x] = low;
}

__global__ void indexArray(float *a) {
  int at[2];
  for (int k = 0; k < 2; ++k)
    at[k] = 16 * threadIdx.x + k;
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} 16 floats apart
  a[at[1]] = 0;
}

// The bound of one test is a minimum on its other side.
__global__ void clamped(float *a, int n, int m) {
  if (n - min((int)threadIdx.x, m) < m)
    a[threadIdx.x] = 0;
}

// Threads one apart would overwrite each other's elements. They may share reads.
__global__ void records(float *out, const float *in, int length) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} of 'out' {{.*}} 'length' floats apart
  out[i * length] = 0;
  out[i * length + 1] = 0;
}
__global__ void taps(float *out, const float *in, int step) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = in[i * step] + in[i * step + 1];
}

// A constant table needs no stand-in, not even where it is filled with zeros.
__device__ const int gaps[4] = {0, 7};
__global__ void fromTable(float *out) {
  out[threadIdx.x + threadIdx.x * gaps[2]] = 0;
  // CHECK: :[[@LINE+1]]:{{.*}} warning: each warp writes 28 sectors
  out[threadIdx.x * gaps[1]] = 0;
}
