// What lost code may change is unknown, and all else holds.
// RUN: %exits 1 %lint --checks='-*,cuda-pitch-*' %s | FileCheck %s --implicit-check-not=warning:

#include <absent/logging.h>

#define KERNEL(name)                                                           \
  __global__ void name(float *p, size_t stride) {                              \
    p[blockIdx.y * stride + threadIdx.x] = 0;                                  \
  }

__global__ void logged(float *p, size_t stride) {
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} [cuda-pitch-units]
  p[blockIdx.y * stride + threadIdx.x] = 0;
}
void onlyRead(const lib::Image &image) {
  float *p;
  size_t pitch;
  int w = image.cols, h = image.rows;
  cudaMallocPitch(&p, &pitch, w * sizeof(float), h);
  LOG(INFO) << "pitch " << pitch;
  LOGF("pitch %zu", pitch);
  logged<<<dim3(1, h), w>>>(p, pitch);
}

struct Plane {
  float *p;
  size_t pitch;
  int tag;
};
__global__ void sibling(float *p, size_t stride) {
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} [cuda-pitch-units]
  p[blockIdx.y * stride + threadIdx.x] = 0;
}
void otherField(int w, int h) {
  Plane plane;
  cudaMallocPitch(&plane.p, &plane.pitch, w * sizeof(float), h);
  plane.tag = lib::tag();
  sibling<<<dim3(1, h), w>>>(plane.p, plane.pitch);
}

KERNEL(a) KERNEL(b) KERNEL(c) KERNEL(d) KERNEL(e)
size_t Stride;
void rescale(int size) { Stride /= size; }

void changed(int w, int h) {
  float *p;
  size_t pitch;
  cudaMallocPitch(&p, &pitch, w * sizeof(float), h);
  size_t assigned = pitch, passed = pitch, captured = pitch;
  assigned /= lib::PixelSize;
  a<<<dim3(1, h), w>>>(p, assigned);
  TO_ELEMENTS(passed);
  b<<<dim3(1, h), w>>>(p, passed);
  Stride = pitch;
  rescale(lib::PixelSize);
  c<<<dim3(1, h), w>>>(p, Stride);
  auto divide = [&](int size) { captured /= size; };
  divide(lib::PixelSize);
  d<<<dim3(1, h), w>>>(p, captured);
}

size_t strideOf(size_t pitch, bool bytes) {
  if (!bytes) {
    return lib::elements(pitch, 4);
  }
  return pitch;
}
void returned(int w, int h) {
  float *p;
  size_t pitch;
  cudaMallocPitch(&p, &pitch, w * sizeof(float), h);
  e<<<dim3(1, h), w>>>(p, strideOf(pitch, false));
}

KERNEL(f) KERNEL(g)
void packed(int w, int h) {
  float *p;
  size_t pitch;
  cudaMallocPitch(&p, &pitch, w * sizeof(float), h);
  cudaMemset2D(p, pitch, 0, w * sizeof(float), h);
  lib::require(1, pitch == w * sizeof(float));
  f<<<dim3(1, h), w>>>(p, w);
}
void alsoPacked(int w, int h) {
  float *p;
  size_t pitch;
  cudaMallocPitch(&p, &pitch, w * sizeof(float), h);
  cudaMemset2D(p, pitch, 0, w * sizeof(float), h);
  CHECK_EQ(pitch, w * sizeof(float));
  f<<<dim3(1, h), w>>>(p, w);
}
__global__ void byWidth(float *p, int w) {
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} [cuda-pitch-ignored]
  p[blockIdx.y * w + threadIdx.x] = 0;
}
void notPacked(int w, int h) {
  float *p;
  size_t pitch;
  cudaMallocPitch(&p, &pitch, w * sizeof(float), h);
  cudaMemset2D(p, pitch, 0, w * sizeof(float), h);
  LOG(INFO) << pitch;
  byWidth<<<dim3(1, h), w>>>(p, w);
}

// The fields of a class with errors stay apart.
struct Owner {
  lib::Image image;
  float *p;
  size_t pitch, stride;
  void run(int w, int h) {
    LOG(INFO) << w;
    stride = lib::guess();
    cudaMallocPitch(&p, &pitch, w * sizeof(float), h);
    g<<<dim3(1, h), w>>>(p, stride);
  }
};
