// RUN: %exits 1 %lint --checks='-*,cuda-unchecked-call' %s | FileCheck %s --implicit-check-not=warning:

#include <cassert>
#include <cstdio>
#include <cstdlib>
#include <cuda.h>

void dropped(void **p, bool wide, int n) {
  // CHECK: :[[@LINE+1]]:3: warning: the status of 'cudaMalloc' is dropped [cuda-unchecked-call]
  cudaMalloc(p, 4);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: the status of 'cuMemsetD8' is dropped
  if (wide) cuMemsetD8(0, 0, 4);
  // CHECK-COUNT-2: :[[@LINE+1]]:{{.*}} warning: {{.*}} is dropped
  wide ? cudaSetDevice(0) : cudaSetDevice(1);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} is dropped
  for (int i = 0; i < n; cudaSetDevice(i++)) {}
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} is dropped
  [&] { cudaMemset(*p, 0, 4); }();
}

template <typename T> void reserve(T **p) {
  // CHECK: :[[@LINE+1]]:{{.*}} warning: the status of 'cudaMalloc' is dropped
  cudaMalloc(p, sizeof(T));
}
template void reserve(int **);
template void reserve(float **);

cudaError_t helper() { return cudaSetDevice(0); }
cudaError_t elsewhere(float *);
void helpers() {
  // CHECK: :[[@LINE+1]]:{{.*}} warning: the status of 'helper' is dropped
  helper();
  // CHECK: :[[@LINE+1]]:{{.*}} warning: the status of 'elsewhere' is dropped
  elsewhere(nullptr);
}

cudaError_t stored(void **p, int n, bool quick) {
  // CHECK: :[[@LINE+1]]:{{.*}} warning: the status of 'cudaSetDevice' in 'first' is never read
  cudaError_t first = cudaSetDevice(0);
  // CHECK: :[[@LINE+2]]:{{.*}} warning: the status of 'cudaMalloc' in 'status' is overwritten before it is read
  // CHECK: :[[@LINE+2]]:3: note: overwritten here
  cudaError_t status = cudaMalloc(p, 4);
  status = cudaMemset(*p, 0, 4);
  if (status)
    return status;
  // CHECK: :[[@LINE+3]]:{{.*}} warning: {{.*}} is overwritten before it is read
  // CHECK: note: overwritten by the loop's next round
  for (int i = 0; i < n; ++i)
    status = cudaMalloc(p + i, 4);
  if (status)
    return status;
  // CHECK: :[[@LINE+2]]:{{.*}} warning: {{.*}} is not read on every path
  // CHECK: :[[@LINE+3]]:5: note: the function can end here without reading it
  status = cudaDeviceSynchronize();
  if (quick)
    return cudaSuccess;
  return status;
}

cudaError_t debugOnly(cudaError_t status) {
#ifdef CHECKED_BUILD
  if (status)
    abort();
#endif
  return status;
}
void quiet(cudaError_t status, int line) { (void)status; }
void relay(cudaError_t status) { quiet(status, 0); }
#define PASS(call) call
#define CHECK_OFF(call) ((void)(call))
#define CHECK_IGNORED(call) ((void)(call))
void ignored() {
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} goes to 'CHECK_OFF'
  CHECK_OFF(cudaSetDevice(0));
  CHECK_IGNORED(cudaSetDevice(0));
  // CHECK: :[[@LINE+1]]:{{.*}} warning: the status of 'cudaSetDevice' goes to 'debugOnly', which ignores it in this build
  debugOnly(cudaSetDevice(0));
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} goes to 'relay'
  relay(cudaSetDevice(0));
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} is dropped
  PASS(cudaSetDevice(0));
}

#define MUST(call) assert((call) == CUDA_SUCCESS)
#define SAME(call) (call)
void asserted(void *p) {
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'cuInit' is called inside 'assert', so NDEBUG removes the call
  MUST(cuInit(0));
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'cudaFree' is called inside 'assert'
  assert(!SAME(cudaFree(p)));
}

// CHECK: :[[@LINE+1]]:30: warning: 'TRY' evaluates its argument twice, so a call that fails is made again
#define TRY(call) if ((call) != cudaSuccess) return (call)
cudaError_t twice(void **p) {
  TRY(cudaPeekAtLastError());
  // CHECK: :[[@LINE+1]]:{{.*}} note: 'TRY' has this fault at each use
  TRY(cudaGetLastError());
  TRY(cudaMalloc(p, 4));
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'cudaGetLastError' is evaluated twice
  if (cudaGetLastError() != cudaSuccess)
    puts(cudaGetErrorString(cudaGetLastError()));
  return cudaSuccess;
}

cudaError_t fetches() { return cudaGetLastError(); }
void lastErrorDoesNotHelp() {
  // CHECK: :[[@LINE+1]]:{{.*}} warning: the status of 'cuInit' is dropped
  cuInit(0);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: the status of 'fetches' is dropped
  fetches();
  if (cudaGetLastError())
    abort();
}
