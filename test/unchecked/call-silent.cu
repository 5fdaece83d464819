// Correct idioms, with and without NDEBUG.
// RUN: %lint --checks='-*,cuda-unchecked-*' %s | count 0
// RUN: %lint --checks='-*,cuda-unchecked-*' %s -- -DNDEBUG | count 0

#include <cassert>
#include <cstdio>
#include <cstdlib>
#include <cuda.h>
#include <tuple>

cudaError_t check(cudaError_t status) {
  if (status != cudaSuccess)
    abort();
  return status;
}
void checkInDebugBuilds(cudaError_t status) { assert(status == cudaSuccess); }
__host__ __device__ void checkOnHost(cudaError_t status) {
#ifndef __CUDA_ARCH__
  check(status);
#endif
}
void ignoreError(cudaError_t) {}
struct Checked {
  Checked(cudaError_t status) : status(status) {}
  ~Checked() { check(status); }
  cudaError_t status;
};

void onPurpose(cudaStream_t stream) {
  (void)cudaSetDevice(0);
  std::ignore = cudaSetDevice(0);
  [[maybe_unused]] cudaError_t status = cudaSetDevice(0);
  ignoreError(cudaSetDevice(0));
  cudaGetLastError();
  cudaStreamQuery(stream);
  using Status = decltype(cudaSetDevice(0));
  const char *text;
  cuGetErrorString(CUDA_SUCCESS, &text);
}

void wrappers() {
  check(cudaSetDevice(0));
  checkInDebugBuilds(cudaSetDevice(0));
  checkOnHost(cudaSetDevice(0));
  Checked guard = cudaSetDevice(0);
  check(({ cudaSetDevice(0); }));
  cudaError_t status = cudaSetDevice(0);
  assert(status == cudaSuccess);
}

cudaError_t neverFails() {
  check(cudaSetDevice(0));
  return cudaSuccess;
}
void callsIt() { neverFails(); }

cudaError_t global;
struct Holder {
  void open() { status = cudaSetDevice(0); }
  ~Holder() { cudaDeviceSynchronize(); }
  cudaError_t status;
};
void othersMayRead(cudaError_t &out, cudaError_t *slot) {
  global = cudaSetDevice(0);
  out = cudaSetDevice(0);
  *slot = cudaSetDevice(0);
  cudaError_t status;
  const auto test = [&] { check(status); };
  status = cudaSetDevice(0);
  test();
}

int paths(void **p, bool wanted, FILE *file) {
  const cudaError_t a = cudaMalloc(p, 4), b = cudaMalloc(p + 1, 4);
  if (a != cudaSuccess)
    return a;
  check(b);
  cudaError_t status = cudaSuccess;
  if (wanted)
    status = cudaMemset(*p, 0, 4);
  puts("cleared");
  if (wanted)
    check(status);
  status = cudaSetDevice(0);
  if (!file)
    return -1;
  check(status);
  do
    status = cudaEventQuery(nullptr);
  while (status == cudaErrorNotReady);
  int all = cudaSetDevice(0);
  all |= cudaSetDevice(1);
  return all;
}

void testsLastError() { check(cudaGetLastError()); }
static void upload(void *p) { cudaMemset(p, 0, 4); }
void lastError(void **p) {
  cudaMalloc(p, 4);
  cudaMemset(*p, 0, 4);
  testsLastError();
  upload(*p);
  testsLastError();
}

bool probes() {
  cudaDeviceEnablePeerAccess(1, 0);
  cudaGetLastError();
  int devices = 0;
  cudaGetDeviceCount(&devices);
  if (devices == 0)
    return false;
  return true;
}

void makeRoom();
#define RETRY(call) if ((call) != cudaSuccess) { makeRoom(); check(call); }
void retries(void **p) { RETRY(cudaMalloc(p, 4)); }

cudaError_t release(void *p) { return cudaFree(p); }
void teardown(void *p, cudaStream_t stream) {
  cudaFree(p);
  release(p);
  cudaStreamDestroy(stream);
  cudaDeviceReset();
}
