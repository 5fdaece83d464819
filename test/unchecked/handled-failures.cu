// A failure that the program deals with must not become fatal through a fix.
// RUN: %exits 1 %lint --sort=file --explain --checks='-*,cuda-unchecked-*' %s \
// RUN:   | FileCheck %s --implicit-check-not=warning:

__global__ void k(float *a) {}

struct Buffer {
  float *data = nullptr;
  bool allocate(size_t n) {
    cudaMalloc(&data, n);
    if (data == nullptr)
      return false;
    return true;
  }
};
bool byReference(float *&a, size_t n) {
  cudaMalloc(&a, n);
  return a;
}
bool byPointer(float **a, size_t n) {
  cudaMalloc(a, n);
  return *a != nullptr;
}
bool otherMember(Buffer *b, float *old, size_t n) {
  // CHECK: :[[@LINE+1]]:3: warning: the status of 'cudaMalloc'
  cudaMalloc(&b->data, n);
  return b && old;
}

void retries(float *a, size_t n) {
  while (cudaMalloc(&a, n) != cudaSuccess)
    n /= 2;
  // CHECK: :[[@LINE+2]]:3: warning: nothing tests
  // CHECK: no fix 'add-check': {{.*}}a failure of 'cudaMalloc' that the program has dealt with
  k<<<1, 32>>>(a);
}
void clears(float *a, size_t n) {
  while (cudaMalloc(&a, n) != cudaSuccess)
    cudaGetLastError(), n /= 2;
  // CHECK: :[[@LINE+2]]:3: warning: nothing tests
  // CHECK: note: unsafe fix 'add-check'
  k<<<1, 32>>>(a);
}
void givesUp(float *a, size_t n) {
  cudaError_t status = cudaMalloc(&a, n);
  if (status != cudaSuccess)
    return;
  // CHECK: :[[@LINE+2]]:3: warning: nothing tests
  // CHECK: note: unsafe fix 'add-check'
  k<<<1, 32>>>(a);
}

#define CASE(N) case N: k<<<1, N>>>(a); break
void dispatches(float *a, int n) {
  switch (n) {
    // CHECK: :[[@LINE+2]]:5: warning: nothing tests
    // CHECK: no fix 'add-check': the macro that holds it jumps past what follows
    CASE(32);
  }
}

// The error outlives a return, and reaches callees.
static bool fits(float **a) { return cudaMalloc(a, 1 << 30) == cudaSuccess; }
// CHECK: :[[@LINE+2]]:{{.*}} warning: nothing tests
// CHECK: no fix 'add-check': {{.*}}a failure of 'cudaMalloc'
static void start(float *a) { k<<<1, 32>>>(a); }
void prefers(float *a, float *small) {
  if (!fits(&a))
    a = small;
  start(a);
}
void insists(float *a) {
  if (!fits(&a))
    abort();
  // CHECK: :[[@LINE+2]]:3: warning: nothing tests
  // CHECK: note: unsafe fix 'add-check'
  k<<<1, 32>>>(a);
}
void remembers(float *a, float *small) {
  const bool failed = cudaMalloc(&a, 1 << 30) != cudaSuccess;
  if (failed)
    a = small;
  // CHECK: :[[@LINE+2]]:3: warning: nothing tests
  // CHECK: no fix 'add-check': {{.*}}a failure of 'cudaMalloc'
  k<<<1, 32>>>(a);
}
#define COUNT_FAILURE(call, count) do { if ((call) != cudaSuccess) ++count; } while (0)
void counts(float *a, int &failures) {
  COUNT_FAILURE(cudaMalloc(&a, 1 << 30), failures);
  // CHECK: :[[@LINE+2]]:3: warning: nothing tests
  // CHECK: note: unsafe fix 'add-check': check the status with 'COUNT_FAILURE'
  k<<<1, 32>>>(a);
}
void countsElsewhere(float *a, int &failures) {
  // CHECK: :[[@LINE+2]]:19: warning: nothing tests
  // CHECK: no fix 'add-check': {{.*}}a failure of 'cudaMalloc'
  auto go = [&] { k<<<1, 32>>>(a); };
  COUNT_FAILURE(cudaMalloc(&a, 1 << 30), failures);
  go();
}
void probes(float *a, int n) {
  // CHECK: :[[@LINE+2]]:3: warning: nothing tests
  // CHECK: note: unsafe fix 'add-check': {{.*}}assumes that the grid is never empty
  k<<<n, 32>>>(a);
  (void)cudaDeviceEnablePeerAccess(1, 0);
  // CHECK: :[[@LINE+2]]:3: warning: nothing tests
  // CHECK: no fix 'add-check': {{.*}}a failure of 'cudaDeviceEnablePeerAccess'
  k<<<1, 32>>>(a);
}

int main() {}
