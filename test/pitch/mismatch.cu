// RUN: %exits 1 %lint --checks='-*,cuda-pitch-*' %s | FileCheck %s --implicit-check-not=warning:

#define CELL(a) (*(T *)((char *)(a) + blockIdx.y * pitch + threadIdx.x * sizeof(T)))
template <typename T> __global__ void copy(T *to, T *from, size_t pitch) {
  // CHECK: :[[@LINE+1]]:14: warning: 'large' is addressed with the pitch of 'small', whose rows have another width [cuda-pitch-mismatch]
  CELL(to) = CELL(from);
}

void shrink(float *host, int w, int h) {
  float *large, *small, *twin, *packed;
  size_t largePitch, pitch;
  cudaMallocPitch(&large, &largePitch, 2 * w * sizeof(float), h);
  // Buffers of one width may share a pitch variable.
  cudaMallocPitch(&twin, &pitch, w * sizeof(float), h);
  cudaMallocPitch(&small, &pitch, w * sizeof(float), h);
  copy<<<dim3(1, h), w>>>(twin, small, pitch);
  copy<<<dim3(1, h), w>>>(small, large, pitch);
  // CHECK: :[[@LINE+1]]:23: warning: 'small' is addressed with the pitch of 'large'
  cudaMemset2D(small, largePitch, 0, w * sizeof(float), h);

  cudaMalloc(&packed, w * h * sizeof(float));
  // CHECK: :[[@LINE+1]]:24: warning: 'packed' is addressed with the pitch of 'small', but its own rows are packed
  cudaMemcpy2D(packed, pitch, small, pitch, w * sizeof(float), h, cudaMemcpyDefault);
  cudaMalloc(&packed, pitch * h);
  cudaMemcpy2D(packed, pitch, small, pitch, w * sizeof(float), h, cudaMemcpyDefault);
}

#include <vector>
void hostBuffers(int w, int h) {
  float *a, *fromNew = new float[w * h], *fromMalloc = (float *)malloc(w * h * 4);
  std::vector<float> v(w * h);
  size_t pitch;
  cudaMallocPitch(&a, &pitch, w * sizeof(float), h);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'fromNew' is addressed with the pitch of 'a', but its own rows are packed
  cudaMemcpy2D(fromNew, pitch, a, pitch, w * 4, h, cudaMemcpyDefault);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'fromMalloc' is addressed
  cudaMemcpy2D(fromMalloc, pitch, a, pitch, w * 4, h, cudaMemcpyDefault);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'v' is addressed
  cudaMemcpy2D(a, pitch, v.data(), pitch, w * 4, h, cudaMemcpyDefault);
}

void separateWidths(int w, int otherWidth, int h) {
  float *a, *b;
  size_t pitch, other;
  cudaMallocPitch(&a, &pitch, w * sizeof(float), h);
  cudaMallocPitch(&b, &other, otherWidth * sizeof(float), h);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'a' is addressed with the pitch of 'b', whose rows may have another width
  cudaMemset2D(a, other, 0, w * sizeof(float), h);
}
