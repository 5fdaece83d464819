// RUN: %exits 1 %lint --checks='-*,cuda-pitch-*' %s | FileCheck %s --implicit-check-not=warning:

#include <cuda.h>

#define ROW(base, y, step) ((base) + (y) * (step))
template <typename T> __global__ void typed(T *a, size_t pitch) {
  // CHECK: :[[@LINE+1]]:{{.*}} warning: the pitch of 'a' counts bytes here, but is added to a pointer to 'float' [cuda-pitch-units]
  ROW(a, blockIdx.y, pitch)[threadIdx.x] = 0;
}
__global__ void bytes(float *a, int stride) {
  // CHECK: :[[@LINE+1]]:{{.*}} warning: the pitch of 'a' counts 4-byte elements here, but is added to a pointer to 'char'
  ((float *)((char *)a + blockIdx.y * stride))[threadIdx.x] = 0;
}
__global__ void right(float *a, size_t pitch, int stride) {
  a[2 * blockIdx.y * stride] = a[blockIdx.y * pitch / sizeof(float)] + a[blockIdx.y * (pitch >> 2)];
  *(float *)((char *)a + blockIdx.y * stride * sizeof(float)) = 0;
}
void steps(int w, int h) {
  float *a;
  size_t pitch;
  cudaMallocPitch(&a, &pitch, w * sizeof(float), h);
  typed<<<dim3(1, h), w>>>(a, pitch);
  bytes<<<dim3(1, h), w>>>(a, pitch / sizeof(float));
  right<<<dim3(1, h), w>>>(a, pitch, pitch / sizeof(float));
}

__global__ void colours(uchar3 *a, size_t pitch) {
  // CHECK: :[[@LINE+1]]:{{.*}} warning: the pitch of 'a' is divided by 3, which need not divide it
  a[blockIdx.y * (pitch / sizeof(uchar3))].x = 0;
}
void inexact(int w, int h) {
  uchar3 *a;
  size_t pitch;
  cudaMallocPitch(&a, &pitch, w * sizeof(uchar3), h);
  colours<<<dim3(1, h), 1>>>(a, pitch);
}

void calls(double *host, int w, int h) {
  double *a, *narrow;
  size_t pitch, other;
  int small;
  cudaMallocPitch(&a, &pitch, w * sizeof(double), h);
  // CHECK: :[[@LINE+2]]:32: warning: 'cudaMemcpy2D' takes its pitch in bytes, but this counts 8-byte elements
  // CHECK: :[[@LINE+1]]:35: warning: 'cudaMemcpy2D' takes its width in bytes
  cudaMemcpy2D(a, pitch, host, w, w, h, cudaMemcpyDefault);
  // CHECK: :[[@LINE+1]]:19: warning: the pitch for 'cudaMemset2D' is in bytes already
  cudaMemset2D(a, pitch * sizeof(double), 0, w * sizeof(double), h);
  // CHECK: :[[@LINE+1]]:36: warning: 'cudaMallocPitch' takes its width in bytes
  cudaMallocPitch(&narrow, &other, w, h);
  cudaMemset2D(narrow, other, 0, w * sizeof(double), h);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: the pitch is written as 8 bytes, over a 4-byte 'int'
  cudaMallocPitch(&narrow, (size_t *)&small, w * sizeof(double), h);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'cudaMallocPitch' takes its height in rows
  cudaMallocPitch(&narrow, &other, w, h * sizeof(double));
}

void arrays(float *host, int w, int h) {
  cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  cudaArray_t array, wide;
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'cudaMallocArray' takes its width in elements, but this counts bytes
  cudaMallocArray(&wide, &format, 640 * sizeof(float), h);
  cudaMallocArray(&array, &format, w, h);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'cudaMemcpy2DToArray' takes its width in bytes
  cudaMemcpy2DToArray(array, 0, 0, host, w * sizeof(float), w, h, cudaMemcpyDefault);

  cudaResourceDesc resource = {};
  resource.resType = cudaResourceTypePitch2D;
  cudaMallocPitch(&resource.res.pitch2D.devPtr, &resource.res.pitch2D.pitchInBytes, w * 4, h);
  resource.res.pitch2D.desc = format;
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'cudaCreateTextureObject' takes its width in elements
  resource.res.pitch2D.width = w * 4;
  resource.res.pitch2D.height = h;
  cudaTextureDesc sampling = {};
  cudaTextureObject_t texture;
  cudaCreateTextureObject(&texture, &resource, &sampling, nullptr);
}

void driver(int w, int h) {
  CUdeviceptr a;
  size_t pitch;
  cuMemAllocPitch(&a, &pitch, w * 4, h, 4);
  cuMemsetD2D32(a, pitch, 0, w, h);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'cuMemsetD2D32' takes its width in elements
  cuMemsetD2D32(a, pitch, 0, w * 4, h);
}

static void mark(short *a, size_t pitch, size_t bytes) { cudaMemset2D(a, pitch, 2, bytes, 64); }
void halves() {
  const int w = 1000, pair = 2000;
  short *a, *eye;
  size_t pitch, other, rowBytes = w * 2;
  cudaMallocPitch(&a, &pitch, w * sizeof(short), 64);
  cudaMemset2D(a, pitch, 2, rowBytes / 2, 64);
  const size_t left = rowBytes >> 1;
  mark(a, pitch, left);
  const int columns = pair / 2;
  cudaMallocPitch(&eye, &other, columns * sizeof(short), 64);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'cudaMemset2D' takes its width in bytes
  cudaMemset2D(eye, other, 2, columns, 64);
}

// Correct: bytes by another road, and one field picked from each element.
void correct(float *to, float4 *from, size_t rowBytes, int n) {
  float *a;
  size_t pitch;
  cudaMallocPitch(&a, &pitch, rowBytes, n);
  cudaMemcpy2D(a, pitch, to, rowBytes, rowBytes, n, cudaMemcpyDefault);
  cudaMemcpy2D(to, 4, from, sizeof(float4), 4, n, cudaMemcpyDefault);
  cudaChannelFormatDesc format = cudaCreateChannelDesc<unsigned char>();
  cudaArray_t array;
  cudaMallocArray(&array, &format, n * sizeof(float), n);
}

// The array is too wide, and the copy is right.
void arrayWidthInBytes(const void *host, int w, int h) {
  cudaArray_t array;
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<uchar4>();
  cudaMallocArray(&array, &format, w * 4, h);
  const int rowBytes = w * 4;
  cudaMemcpy2DToArray(array, 0, 0, host, rowBytes, rowBytes, h, cudaMemcpyDefault);
}
