// RUN: %exits 1 %lint --checks='-*,cuda-unchecked-*' --explain %s | FileCheck %s
// RUN: %lint --checks='-*,cuda-unchecked-*' --diff %s > %t.diff || true
// RUN: count 0 < %t.diff

#include <cassert>
#include <cstdlib>

#define VERIFY(call) do { cudaError_t e = (call); if (e) abort(); } while (0)
#define BOTH(p) cudaMalloc(p, 4); (void)p

void refused(void **p, int e) {
  // CHECK: :[[@LINE+1]]:{{.*}} 'VERIFY' declares its own 'e'
  cudaSetDevice(e);
  // CHECK: :[[@LINE+1]]:{{.*}} inside a macro
  BOTH(p);
  // CHECK: :[[@LINE+1]]:{{.*}} not a statement of its own
  for (cudaSetDevice(0); e < 2; ++e) {}
  // CHECK: :[[@LINE+1]]:{{.*}} not a plain 'assert(call == cudaSuccess)'
  assert(cudaSetDevice(9) != cudaSuccess);
  // CHECK: :[[@LINE+1]]:{{.*}} unsafe fix {{.*}}treats a missing feature as a failure
  cudaDeviceEnablePeerAccess(1, 0);
}
