// Each way to launch gives its block shape, and its error belongs to a thread.
// RUN: %exits 1 %lint --sort=file --explain --checks='-*,cuda-unchecked-launch' %s -- -Xcompiler -fopenmp 2>&1 | FileCheck %s --implicit-check-not=warning:

#include <thread>

// CHECK: kernel 'extended', 2x48x1 blocks
__global__ void extended(float *a) { a[threadIdx.y] = 0; }
// CHECK: kernel 'node', 3x32x1 blocks
__global__ void node(float *a) { a[threadIdx.y] = 0; }
// CHECK: kernel 'inLambda', 4x24x1 blocks
__global__ void inLambda(float *a) { a[threadIdx.y] = 0; }

cudaError_t withConfiguration(float *a) {
  cudaLaunchConfig_t config = {};
  config.gridDim = 1;
  config.blockDim = dim3(2, 48);
  return cudaLaunchKernelEx(&config, extended, a);
}

cudaError_t inGraph(cudaGraph_t graph, float *a) {
  void *arguments[] = {&a};
  cudaKernelNodeParams job = {(void *)node, dim3(1), dim3(3, 32), 0, arguments};
  cudaGraphNode_t added;
  return cudaGraphAddKernelNode(&added, graph, nullptr, 0, &job);
}

cudaError_t onOtherThreads(float *a) {
  const dim3 block(4, 24);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} [cuda-unchecked-launch]
  std::thread([&] { inLambda<<<1, block>>>(a); }).join();
#pragma omp parallel for
  for (int device = 0; device < 2; ++device)
    // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} [cuda-unchecked-launch]
    inLambda<<<1, block>>>(a);
  return cudaGetLastError();
}
