// RUN: %exits 1 %lint --checks='-*,cuda-unchecked-launch' %s | FileCheck %s --implicit-check-not=warning:

#include <cstdlib>

__global__ void k() {}
void check(cudaError_t status) {
  if (status)
    abort();
}

void bare() {
  // CHECK: :[[@LINE+1]]:3: warning: nothing tests whether the launch of 'k' was rejected [cuda-unchecked-launch]
  k<<<1, 1>>>();
}

void onlyWaits() {
  // CHECK: :[[@LINE+2]]:3: warning:
  // CHECK: :[[@LINE+2]]:9: note: 'cudaDeviceSynchronize' succeeds after a rejected launch
  k<<<1, 1>>>();
  check(cudaDeviceSynchronize());
}

void cleared() {
  // CHECK: :[[@LINE+2]]:3: warning:
  // CHECK: :[[@LINE+2]]:3: note: the error is fetched here, but not tested
  k<<<1, 1>>>();
  cudaGetLastError();
  check(cudaGetLastError());
}

void otherBranch(bool wide) {
  check(cudaGetLastError());
  if (wide) {
    // CHECK: :[[@LINE+1]]:5: warning:
    k<<<2, 1>>>();
  } else {
    k<<<1, 1>>>();
    check(cudaPeekAtLastError());
  }
}

#define START(kernel) kernel<<<1, 1>>>()
template <int N> void started() {
  // CHECK: :[[@LINE+1]]:{{.*}} warning:
  START(k);
}
void consume(float *);
void oneCallerForgets() {
  started<1>();
  check(cudaGetLastError());
  // CHECK: :[[@LINE+1]]:{{.*}} warning: nothing tests whether the launch of 'k' in 'started'
  started<1>();
  started<2>();
  consume(nullptr);
}

// The rest is correct.
static void inner() { k<<<1, 1>>>(); }
static void outer() { inner(); }
void fetch() { check(cudaGetLastError()); }
void byCallers() {
  for (int i = 0; i < 2; ++i)
    outer();
  k<<<1, 1>>>();
  fetch();
}

cudaError_t returned() {
  k<<<1, 1>>>();
  return cudaGetLastError();
}

struct Guard {
  ~Guard() { fetch(); }
};
void byDestructor() {
  Guard guard;
  k<<<1, 1>>>();
}

template <typename Work> void run(Work work) {
  work();
  fetch();
}
void byRunner() { run([] { k<<<1, 1>>>(); }); }

void checkElsewhere(const char *what);
void outOfView() {
  k<<<1, 1>>>();
  checkElsewhere("k");
}

namespace cub {
cudaError_t Sum(float *);
}
void byLibrary() {
  k<<<1, 1>>>();
  check(cub::Sum(nullptr));
}

static void throughPointer() { k<<<1, 1>>>(); }
void (*table[])() = {throughPointer};

__global__ void parent() { k<<<1, 1>>>(); }
