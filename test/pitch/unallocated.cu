// Faults that need no allocation in view.
// RUN: %exits 1 %lint --checks='-*,cuda-pitch-*' %s | FileCheck %s --implicit-check-not=warning:

struct Job { int w; cudaPitchedPtr volume; };
template <typename T> __global__ void fill(Job job) {
  // CHECK: :[[@LINE+1]]:3: warning: the pitch of 'job.volume' counts bytes here, but is added to a pointer to 'float' [cuda-pitch-units]
  ((T *)job.volume.ptr)[blockIdx.y * job.volume.pitch + threadIdx.x] = 0;
}
template __global__ void fill<float>(Job);
template __global__ void fill<char>(Job);

__global__ void right(cudaPitchedPtr v, cudaPitchedPtr colours, float *perByte) {
  ((float *)((char *)v.ptr + blockIdx.y * v.pitch))[threadIdx.x] = 0;
  ((float *)v.ptr)[blockIdx.y * v.pitch / sizeof(float)] = 0;
  ((float3 *)colours.ptr)[blockIdx.y * (colours.pitch / sizeof(float3))] = {};
  perByte[blockIdx.y * v.pitch] = 0;
}
__global__ void inElements(cudaPitchedPtr v) { ((float *)v.ptr)[blockIdx.y * v.pitch] = 0; }
void converts(cudaPitchedPtr v, float *packed, size_t w) {
  v.pitch /= sizeof(float);
  inElements<<<1, 1>>>(v);
  inElements<<<1, 1>>>(make_cudaPitchedPtr(packed, w, w, 1));
  cudaMemset((float *)v.ptr + v.pitch, 0, 4);
}

__global__ void apart(float *a, size_t stride) {
  // CHECK: :[[@LINE+1]]:3: warning: the pitch of 'v' counts bytes here, but is added to a pointer to 'float'
  a[blockIdx.y * stride] = 0;
}
__global__ void divided(float *a, size_t stride) { a[blockIdx.y * stride] = 0; }
float *host(const cudaPitchedPtr &v, int z) {
  apart<<<1, 1>>>((float *)v.ptr, v.pitch);
  divided<<<1, 1>>>((float *)v.ptr, v.pitch / sizeof(float));
  size_t slice = v.pitch * v.ysize, scaled = v.pitch;
  scaled /= sizeof(float);
  cudaMemset((float *)v.ptr + z * scaled, 0, 4);
  cudaMemset((char *)v.ptr + z * slice, 0, 4);
  // CHECK: :[[@LINE+1]]:10: warning: the pitch of 'v' counts bytes here
  return (float *)v.ptr + z * slice;
}

#define PIXEL(T, a, y, x) (*(T *)((char *)(a) + (y) * pitch + (x)))
__global__ void columns(float *a, size_t pitch) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y;
  if (x == 0) return;
  // CHECK: :[[@LINE+1]]:3: warning: the column is added in bytes, but this accesses 4 bytes as 'float': add it after the cast [cuda-pitch-units]
  PIXEL(float, a, y, x) = 0;
}
__global__ void loop(char *a, size_t pitch, int w) {
  for (int x = 0; x < w; ++x)
    // CHECK: :[[@LINE+1]]:{{.*}} warning: the column is added in bytes, but this accesses 8 bytes as 'double'
    PIXEL(double, a, threadIdx.x, x) = 0;
}
__global__ void alignedColumns(char *a, size_t pitch, int w, int size, uchar3 *window) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y;
  PIXEL(float, a, y, x * sizeof(float)) = PIXEL(float, a, y, x * size);
  PIXEL(char, a, y, x) = PIXEL(int, a, y, x - x % 4) + PIXEL(int, a, y, x & ~3);
  if (x == 0) PIXEL(int, a, y, x) = 0;
  if (x % 4 == 0) PIXEL(int, a, y, x) = 0;
  for (int i = 4 * x; i < w; i += 128) PIXEL(int, a, y, i) = 0;
  window[x] = PIXEL(uchar3, a, y, x);
}
