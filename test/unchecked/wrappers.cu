// Nothing is lost with the status of a function that can only succeed.
// RUN: %exits 1 %lint --checks='-*,cuda-unchecked-call' %s | FileCheck %s --implicit-check-not=warning:

#include <cstdio>

cudaError_t constant() { return cudaSuccess; }
cudaError_t variable(bool loud) {
  cudaError_t status = cudaSuccess;
  if (loud)
    puts("ready");
  return status;
}
cudaError_t nested(bool loud) { return loud ? variable(true) : constant(); }
cudaError_t copied() {
  cudaError_t status = nested(false);
  const cudaError_t result = status;
  return result;
}
cudaError_t reset(void **p) {
  cudaError_t status = cudaMalloc(p, 4);
  if (status != cudaSuccess)
    *p = nullptr;
  status = cudaSuccess;
  return status;
}

cudaError_t sometimes(void **p) {
  cudaError_t status = cudaSuccess;
  if (!*p)
    status = cudaMalloc(p, 4);
  return status;
}
cudaError_t forwards(void **p) { return sometimes(p); }
void probeDriver(cudaError_t *);
cudaError_t filled() {
  cudaError_t status = cudaSuccess;
  probeDriver(&status);
  return status;
}
cudaError_t recursive(int n) {
  return n ? recursive(n - 1) : cudaErrorInvalidValue;
}

void caller(void **p) {
  constant();
  variable(true);
  nested(true);
  copied();
  reset(p);
  // CHECK: :[[@LINE+1]]:3: warning: the status of 'sometimes' is dropped
  sometimes(p);
  // CHECK: :[[@LINE+1]]:3: warning: the status of 'forwards' is dropped
  forwards(p);
  // CHECK: :[[@LINE+1]]:3: warning: the status of 'filled' is dropped
  filled();
  // CHECK: :[[@LINE+1]]:3: warning: the status of 'recursive' is dropped
  recursive(2);
}
