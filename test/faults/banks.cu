// RUN: %exits 1 %lint --sort=file --explain --checks='-*,cuda-bank-*' %s | FileCheck %s --implicit-check-not=warning:

__global__ void column(const float *in, float *out) {
  __shared__ float tile[32][32], padded[32][33];
  tile[threadIdx.y][threadIdx.x] = padded[threadIdx.y][threadIdx.x] = in[threadIdx.y * 32 + threadIdx.x];
  __syncthreads();
  // CHECK: :[[@LINE+1]]:{{.*}} warning: each warp reads 'tile' in 32 wavefronts where 1 would do: neighbouring threads are 128 bytes apart [cuda-bank-conflict]
  out[threadIdx.y * 32 + threadIdx.x] = tile[threadIdx.x][threadIdx.y] + padded[threadIdx.x][threadIdx.y];
}

// Wide accesses need several wavefronts, and the compiler makes one of a thread's neighbouring elements.
__global__ void wide(float *out, int stride) {
  __shared__ double doubles[256];
  __shared__ float4 vectors[128];
  __shared__ float runs[512];
  float sum = doubles[2 * threadIdx.x] + doubles[2 * threadIdx.x + 1] + vectors[threadIdx.x].x + vectors[threadIdx.x].w;
  for (int k = 0; k < 4; ++k) sum += runs[4 * threadIdx.x + k];
  out[threadIdx.x] = sum + runs[0] + runs[threadIdx.x * stride];
}

// The block's shape comes from a launch through a pointer.
__global__ void rows(const float *in, float *out) {
  __shared__ float tile[16][17];
  // CHECK: :[[@LINE+1]]:{{.*}} warning: each warp writes 'tile' in 2 wavefronts where 1 would do
  tile[threadIdx.y][threadIdx.x] = in[0];
  __syncthreads();
  out[0] = tile[1][1];
}
__global__ void other(const float *in, float *out) { *out = *in; }
void choose(float *a, float *b, int which) {
  void (*kernel)(const float *, float *) = other;
  if (which == 3) kernel = rows;
  kernel<<<which, dim3(16, 16)>>>(a, b);
}

void launch(float *a, float *b, int n) {
  column<<<n, dim3(32, 32)>>>(a, b);
  wide<<<n, 128>>>(a, n);
}
