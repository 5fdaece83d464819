// RUN: %exits 1 %lint --checks='-*,cuda-unchecked-*' --sort=file --explain %s | FileCheck %s
// RUN: %exits 1 %lint --checks='-*,cuda-unchecked-*' --diff --unsafe-fixes %s > %t.diff
// RUN: count 0 < %t.diff

#include <cassert>
#include <cstdlib>

#define VERIFY(call) do { cudaError_t e = (call); if (e) abort(); } while (0)
// CHECK: :[[@LINE+1]]:{{.*}} inside a macro
#define BOTH(p) cudaMalloc(p, 4); (void)p

void refused(void **p, int e) {
  // CHECK: :[[@LINE+1]]:{{.*}} 'VERIFY' declares its own 'e'
  cudaSetDevice(e);
  BOTH(p);
  // CHECK: :[[@LINE+1]]:{{.*}} not a statement of its own
  for (cudaSetDevice(0); e < 2; ++e) {}
  // CHECK: :[[@LINE+1]]:{{.*}} not a plain 'assert(call == cudaSuccess)'
  assert(cudaSetDevice(9) != cudaSuccess);
  // CHECK: :[[@LINE+1]]:{{.*}} also fails where nothing is wrong
  cudaDeviceEnablePeerAccess(1, 0);
  // CHECK: :[[@LINE+1]]:{{.*}} clears the error next, so it expects one
  cudaHostRegister(p, 4, 0);
  cudaGetLastError();
}

void *tryToAllocate(size_t n) {
  void *p = nullptr;
  // CHECK: :[[@LINE+1]]:{{.*}} goes by the pointer, which stays null
  cudaMalloc(&p, n);
  return p;
}

bool fallsBack(void **p, bool quick) {
  // CHECK: :[[@LINE+1]]:{{.*}} has a test of its own
  cudaError_t status = cudaMalloc(p, 4);
  if (quick)
    return true;
  if (status != cudaSuccess)
    *p = malloc(4);
  return true;
}

struct Context {
  // CHECK: :[[@LINE+1]]:{{.*}} may run in a destructor or at exit
  void finish() { cudaDeviceSynchronize(); }
  ~Context() { finish(); }
};

// CHECK: :[[@LINE+1]]:{{.*}} may run in a destructor or at exit
static void flush() { cudaDeviceSynchronize(); }
int main() { atexit(flush); }
