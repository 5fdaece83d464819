// The pitch, texture and error checks know the whole family of each call.
// RUN: %exits 1 %lint --sort=file --checks='-*,cuda-pitch-*,cuda-texture-*' %s -- -isystem %S/Inputs 2>&1 | FileCheck %s --implicit-check-not=warning: --implicit-check-not=recovered

#include <cstdlib>
#include <matrices.h>

void copies(float *host, int w, int h, cudaGraph_t graph) {
  float *image;
  size_t pitch;
  cudaMallocPitch(&image, &pitch, w * sizeof(float), h);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}}cudaMemcpyPeer{{.*}} [cuda-pitch-ignored]
  cudaMemcpyPeer(image, 0, host, 1, w * h * sizeof(float));
  cudaGraphNode_t node;
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} [cuda-pitch-ignored]
  cudaGraphAddMemcpyNode1D(&node, graph, nullptr, 0, image, host, w * h * sizeof(float), cudaMemcpyDefault);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} [cuda-pitch-units]
  cublasSgemv(nullptr, 0, w, h, host, image, pitch);
  cublasSgemv(nullptr, 0, w, h, host, image, pitch / sizeof(float));
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} [cuda-pitch-ignored]
  cublasSgemv(nullptr, 0, w, h, host, image, w);
  cublasSgemv(nullptr, 0, w, 1, host, image, w);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} [cuda-pitch-units]
  nppiSet_32f_C1R(0, image, pitch / sizeof(float));
  nppiSet_32f_C1R(0, image, pitch);
}

void hostBuffers(int w, int h) {
  float *image, *pinned;
  size_t pitch;
  cudaMallocPitch(&image, &pitch, w * sizeof(float), h);
  cudaMallocHost(&pinned, w * h * sizeof(float));
  float *zeroed = (float *)calloc(w * h, sizeof(float));
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} [cuda-pitch-mismatch]
  cudaMemcpy2D(image, pitch, pinned, pitch, w * sizeof(float), h, cudaMemcpyHostToDevice);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} [cuda-pitch-mismatch]
  cudaMemcpy2D(zeroed, pitch, image, pitch, w * sizeof(float), h, cudaMemcpyDeviceToHost);
  cudaMemcpy2D(zeroed, w * sizeof(float), image, pitch, w * sizeof(float), h, cudaMemcpyDeviceToHost);
}

__global__ void paint(cudaSurfaceObject_t surface) {
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}}bytes
  surf2Dwrite(1.0f, surface, threadIdx.x, blockIdx.x);
  surf2Dwrite(1.0f, surface, threadIdx.x * sizeof(float), blockIdx.x);
}
