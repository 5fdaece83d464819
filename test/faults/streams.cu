// RUN: %exits 1 %lint --sort=file --checks='-*,cuda-sync-*' %s | FileCheck %s --implicit-check-not=warning:

#include <cstdlib>
#include <functional>

__global__ void step(int *a) { ++*a; }
void waitElsewhere();

int download(cudaStream_t stream, int way) {
  int *device, *pinned, *pageable = (int *)malloc(4);
  cudaMalloc(&device, 4);
  cudaMallocHost(&pinned, 4);
  cudaMemcpyAsync(pinned, device, 4, cudaMemcpyDeviceToHost, stream);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: the host reads '*pinned' before anything has waited for the copy into it [cuda-sync-stream]
  int sum = *pinned;
  cudaMemcpyAsync(pinned, device, 4, cudaMemcpyDeviceToHost, stream);
  cudaStreamSynchronize(stream);
  sum += *pinned;
  cudaMemcpyAsync(pinned, device, 4, cudaMemcpyDeviceToHost, stream);
  waitElsewhere();
  sum += *pinned;
  cudaMemcpyAsync(pageable, device, 4, cudaMemcpyDeviceToHost, stream);
  sum += *pageable;
  if (way == 1)
    cudaMemcpyAsync(pinned, device, 4, cudaMemcpyDeviceToHost, stream);
  else
    sum += *pinned;
  return sum;
}

struct Waiter {
  cudaStream_t stream;
  ~Waiter() { cudaStreamSynchronize(stream); }
};
int scoped(cudaStream_t stream) {
  int *device, *pinned;
  cudaMalloc(&device, 4);
  cudaMallocHost(&pinned, 4);
  {
    Waiter guard{stream};
    cudaMemcpyAsync(pinned, device, 4, cudaMemcpyDeviceToHost, stream);
  }
  return *pinned;
}

int calledBack(cudaStream_t stream, const std::function<void()> &finish) {
  int *device, *pinned;
  cudaMalloc(&device, 4);
  cudaMallocHost(&pinned, 4);
  cudaMemcpyAsync(pinned, device, 4, cudaMemcpyDeviceToHost, stream);
  finish();
  return *pinned;
}

void stray(int *a, cudaStream_t stream) {
  step<<<1, 1, 0, stream>>>(a);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: this launch goes to the default stream, and other work on 'a' to 'stream'
  step<<<1, 1>>>(a);
}

void waits(int *a, cudaStream_t stream) {
  step<<<1, 1, 0, stream>>>(a);
  cudaStreamSynchronize(stream);
  step<<<1, 1>>>(a);
}

void blocking(int *a) {
  cudaStream_t stream;
  cudaStreamCreate(&stream);
  step<<<1, 1, 0, stream>>>(a);
  step<<<1, 1>>>(a);
}
