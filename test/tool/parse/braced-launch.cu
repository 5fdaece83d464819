// A braced list in a launch configuration is a dim3, and a fix can change it.
// RUN: %exits 1 %lint --explain --checks='-cuda-unchecked-*' --sort=file %s 2>&1 | FileCheck %s --implicit-check-not=recovered
// RUN: %exits 1 %lint --checks='-cuda-unchecked-*' --diff %s | FileCheck %s --check-prefix=FIX

static __global__ void scale(float *a, int n) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  int column = blockIdx.y * blockDim.y + threadIdx.y;
  // CHECK: :[[@LINE+1]]:3: warning:
  a[row * n + column] *= 2;
}

// CHECK: launched here with blocks of 32x8x1 threads
// FIX: {{^\+.*}}scale<<<{16, 4}, {8, 32}>>>(a, n);
void run(float *a, int n) { scale<<<{4, 16}, {32, 8}>>>(a, n); }

// CHECK: :[[@LINE+1]]:{{.*}} warning:
template <class T> __global__ void clear(T *a) { a[threadIdx.x * 64] = 0; }

// CHECK: launched here with blocks of 96x1x1 threads
#define LAUNCH(kernel, n) kernel<<<{max(n, 1), 2}, {96}, 0>>>
struct Runner {
  void run(float *a, int n) { LAUNCH(clear<float>, n)(a); }
};
