// RUN: %exits 1 %lint --checks='-*,cuda-pitch-*' %s | FileCheck %s --implicit-check-not=warning:

__global__ void run(float4 *a, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  // CHECK: :[[@LINE+1]]:{{.*}} warning: rows of 'a' are stepped through by their width, but they are a pitch apart [cuda-pitch-ignored]
  if (i < n) a[i].y = 0;
}
__global__ void roundedUp(float *a, int n) {
  for (int i = threadIdx.x; i < (n + 1) >> 1; i += blockDim.x)
    // CHECK: :[[@LINE+1]]:{{.*}} warning: rows of 'a' are stepped
    ((float2 *)a)[i] = {};
}
__global__ void rows(float4 *a, int w) {
  // CHECK: :[[@LINE+1]]:{{.*}} warning: rows of 'a' are stepped
  a[blockIdx.y * (w / 4) + threadIdx.x] = {};
}
__global__ void padded(float4 *a, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) a[i] = {};
}
void launch(int w, int h) {
  float *a, *flat;
  size_t pitch;
  cudaMallocPitch(&a, &pitch, w * sizeof(float), h);
  cudaMemset2D(a, pitch, 0, w * sizeof(float), h);
  run<<<h, 256>>>((float4 *)a, w * h / 4);
  roundedUp<<<1, 256>>>(a, w * h);
  rows<<<dim3(1, h), w / 4>>>((float4 *)a, w);
  padded<<<h, 256>>>((float4 *)a, pitch * h / sizeof(float4));
  padded<<<h, 256>>>((float4 *)a, w / 4);
  cudaMallocPitch(&flat, &pitch, w * sizeof(float), h);
  padded<<<h, 256>>>((float4 *)flat, w * h / 4);
}

// A kernel of another file goes by the pitch if it is given it.
__global__ void elsewhere(float *a, size_t n);
void declaredOnly(float *host, int w, int h) {
  float *a, *flat;
  size_t pitch, unused;
  cudaMallocPitch(&a, &pitch, w * sizeof(float), h);
  // CHECK: :[[@LINE+2]]:3: warning: 'cudaMemcpy' treats the rows of 'a' as packed
  // CHECK: :[[@LINE+2]]:3: note: its pitch is used here
  cudaMemcpy(a, host, w * h * sizeof(float), cudaMemcpyDefault);
  elsewhere<<<h, 256>>>(a, pitch / sizeof(float));
  cudaMallocPitch(&flat, &unused, w * sizeof(float), h);
  cudaMemcpy(flat, host, w * h * sizeof(float), cudaMemcpyDefault);
  elsewhere<<<h, 256>>>(flat, w);
  elsewhere<<<h, 256>>>(flat, unused * h);
}
