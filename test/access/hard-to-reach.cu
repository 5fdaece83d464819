// Accesses that the first warps of a launch do not make, or whose guard is hard on stand-ins.
// RUN: %exits 1 %lint --sort=file --checks='-*,cuda-access-*' %s | FileCheck %s --implicit-check-not=warning:

__global__ void interior(float *a) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, z = blockIdx.z * blockDim.z + threadIdx.z;
  if (z >= 4 && z < 60)
    // CHECK: :[[@LINE+1]]:5: warning: each warp writes 32 sectors of 'a' where 4 would do
    a[x * 64 + z] = 0;
}
void launchInterior(float *a) { interior<<<dim3(8, 1, 64), 64>>>(a); }

__global__ void window(const float *in, float *out, int n, int width) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  for (int j = 0; j < width; ++j)
    if (int at = i - width / 2 + j; at >= 0 && at < n)
      // CHECK: :[[@LINE+1]]:{{.*}} reads 32 sectors of 'in' where 4 would do
      out[i] += in[at * 8];
}

__global__ void fourExtents(const float *in, float *out, int b, int h, int n, int d) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < b * h * n * d)
    // CHECK: :[[@LINE+1]]:14: warning: each warp reads 32 sectors of 'in' where 4 would do
    out[i] = in[i % n * h * d * b + i / n];
}

__global__ void powerOfTwo(float *a, int log2n) {
  for (int i = threadIdx.x; i < 1 << log2n; i += blockDim.x)
    // CHECK: :[[@LINE+1]]:5: warning: each warp writes 16 sectors of 'a' where 4 would do
    a[i * 4] = 0;
}

__global__ void eitherObject(const float *a, float *out, int n, float fallback) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  // CHECK: :[[@LINE+1]]:20: warning: each warp reads 32 sectors of 'a' where 4 would do
  out[i] = i < n ? a[i * 8] : fallback;
}

// Only the thread at the very end copies the rest.
__global__ void tail(const float *in, float *out, int n) {
  int first = (blockIdx.x * blockDim.x + threadIdx.x) * 4;
  if (n - first < 4)
    for (int i = first; i < n; ++i)
      out[i] = in[i];
}

// The loop's bound makes `n` look small, so that hardly a warp seems to pass the guard.
__global__ void triangle(const int *in, int *out, int n, int parts) {
  int j = blockIdx.x * blockDim.x + threadIdx.x, i = blockIdx.y;
  if (j > i && j < n)
    for (int p = 0; p < 2 * parts * n - 2 * n; p += 2 * n)
      // CHECK: :[[@LINE+1]]:{{.*}} reads 8 sectors of 'in' where 4 would do
      out[j] += in[j * 2 + p];
}
void launchTriangle(const int *in, int *out, int n, int parts) {
  triangle<<<dim3(n / 64, n), 64>>>(in, out, n, parts);
}
