// What one kernel shows of a run-time value holds in another that is passed it.
// RUN: %exits 1 %lint --sort=file --checks='-*,cuda-access-*' %s | FileCheck %s --implicit-check-not=warning:

// Here the constant is the length of a row, and the step may be one element.
__global__ void chunks(float *a, int step) {
  // CHECK: :[[@LINE+1]]:32: warning: each warp writes 32 sectors
  for (int k = 0; k < 32; ++k) a[threadIdx.x * 32 * step + k] = 0;
}
__global__ void elements(float *a, int step) { a[threadIdx.x * step] = 0; }

__global__ void bounded(float *a, int n) {
  if (threadIdx.x < n) a[threadIdx.x] = 0;
}
__global__ void rows(float *a, int pitch) { a[blockIdx.x * pitch + threadIdx.x] = 0; }
__global__ void firstColumn(float *a, int n) {
  // CHECK: :[[@LINE+1]]:3: warning: {{.*}} 'n' floats apart
  a[threadIdx.x * n] = 0;
}
__global__ void firstPaddedColumn(float *a, int pitch) {
  // CHECK: :[[@LINE+1]]:3: warning: {{.*}} 'pitch' floats apart
  a[threadIdx.x * pitch] = 0;
}
__global__ void everyThirdRow(float *a, int step) {
  // CHECK: :[[@LINE+1]]:3: warning: {{.*}} 'step' floats apart
  a[threadIdx.x * step] = 0;
}

void launch(float *a, int n, int pitch, int step) {
  bounded<<<1, 256>>>(a, n);
  firstColumn<<<1, 256>>>(a, n);
  rows<<<8, 256>>>(a, pitch);
  firstPaddedColumn<<<1, 256>>>(a, pitch);
  chunks<<<1, 256>>>(a, step);
  elements<<<1, 256>>>(a, step);
  everyThirdRow<<<1, 256>>>(a, 3 * n);
  // A fraction of an extent may be 1.
  elements<<<1, 256>>>(a, n / step);
}
