// RUN: %exits 1 %lint --checks='-*,cuda-access-*' --explain %s | FileCheck %s

#include <cstdio>

#define KERNEL(name) __global__ void name(float *a, float *b, int n)

// CHECK-DAG: interleave{{.*}}'sum' may carry a value from one iteration to the next
KERNEL(scan) {
  float sum = 0;
  for (int k = 0; k < 16; ++k) a[threadIdx.x * 16 + k] = sum += k;
}

// CHECK-DAG: interleave{{.*}}'kept' may carry a value
KERNEL(throughPointer) {
  float sum = 0, *kept = &sum;
  for (int k = 0; k < 16; ++k) a[threadIdx.x * 16 + k] = *kept += k;
}

// CHECK-DAG: interleave{{.*}}one iteration may touch what another writes to 'a[i]'
KERNEL(recurrence) {
  for (int i = threadIdx.x * 16 + 1; i < threadIdx.x * 16 + 16; ++i) a[i] += a[i - 1];
}

// CHECK-DAG: interleave{{.*}}one iteration may touch what another writes to 'b[threadIdx.x]'
KERNEL(reduces) {
  for (int k = 0; k < 16; ++k) b[threadIdx.x] += a[threadIdx.x * 16 + k];
}

// CHECK-DAG: interleave{{.*}}'b[threadIdx.x]' is written outside the loop
KERNEL(once) {
  b[threadIdx.x] += 1;
  for (int k = 0; k < 16; ++k) a[threadIdx.x * 16 + k] = 0;
}

// CHECK-DAG: interleave{{.*}}the loop's condition is not an upper limit
KERNEL(sentinel) {
  for (int i = threadIdx.x * 16; a[i] != 0; ++i) a[i] = 1;
}

// CHECK-DAG: interleave{{.*}}the loop can end early other than at an upper limit
KERNEL(stops) {
  for (int k = 0; k < 16; ++k) {
    if (k == n) break;
    a[threadIdx.x * 16 + k] = 0;
  }
}

// CHECK-DAG: interleave{{.*}}does not count up in ones
KERNEL(bumps) {
  for (float *p = a + threadIdx.x * 16; p < a + threadIdx.x * 16 + 16; ++p) *p = 0;
}

// CHECK-DAG: interleave{{.*}}does not count up in ones
KERNEL(noBody) {
  int i = threadIdx.x * 16;
  while (a[i++] != 0) {}
}

// CHECK-DAG: interleave{{.*}}one loop over a chunk is inside another
KERNEL(nested) {
  for (int j = 0; j < 16; ++j) {
    const float factor = b[threadIdx.x * 16 + j];
    for (int k = 0; k < 16; ++k) a[threadIdx.x * 16 + k] *= factor;
  }
}

// CHECK-DAG: interleave{{.*}}does to memory is not known
KERNEL(unknownPointer) {
  for (int k = 0; k < 16; ++k) a[threadIdx.x * 16 + k] = *(float *)(size_t)n;
}

// CHECK-DAG: interleave{{.*}}the counter is used after the loop
KERNEL(continues) {
  int k = 0;
  for (; k < 8; ++k) a[threadIdx.x * 16 + k] = 0;
  for (; k < 16; ++k) a[threadIdx.x * 16 + k] = 1;
}

// CHECK-DAG: interleave{{.*}}changes its parameter 'a'
KERNEL(advances) {
  a += threadIdx.x * 16;
  for (int k = 0; k < 16; ++k) a[k] = 0;
}

// CHECK-DAG: interleave{{.*}}'b[k * n + threadIdx.x]' might become wasteful
KERNEL(mixed) {
  for (int k = 0; k < 16; ++k) a[threadIdx.x * 16 + k] = b[k * n + threadIdx.x];
}

// CHECK-DAG: interleave{{.*}}the loop is in another function
__device__ void clear(float *cells) {
  for (int k = 0; k < 16; ++k) cells[k] = 0;
}
KERNEL(calls) { clear(a + threadIdx.x * 16); }

// CHECK-DAG: interleave{{.*}}already work together through barriers
KERNEL(barrier) {
  for (int k = 0; k < 16; ++k) a[threadIdx.x * 16 + k] = 0;
  __syncthreads();
}

// CHECK-DAG: unsafe fix 'interleave'{{.*}}changes the order of what the kernel prints
KERNEL(prints) {
  printf("%u", threadIdx.x);
  for (int k = 0; k < 16; ++k) a[threadIdx.x * 16 + k] = 0;
}

// CHECK-DAG: interleave{{.*}}one of several loops returns
KERNEL(twoLoops) {
  for (int k = 0; k < 16; ++k) {
    if (k >= n) return;
    a[threadIdx.x * 16 + k] = 0;
  }
  for (int k = 0; k < 16; ++k) b[threadIdx.x * 16 + k] = 0;
}

// CHECK-DAG: interleave{{.*}}returns from within another loop
KERNEL(outerReturn) {
  for (int base = threadIdx.x * 16;; base += blockDim.x * 16) {
    if (base >= n) return;
    for (int k = 0; k < 16; ++k) a[base + k] = 0;
  }
}

// CHECK-DAG: interleave{{.*}}does not simply give the counter its start
KERNEL(braces) {
  for (int k{0}; k < 16; ++k) a[threadIdx.x * 16 + k] = 0;
}

// CHECK-DAG: interleave{{.*}}length cannot be written before the thread's own code
KERNEL(lateLength) {
  int tid = threadIdx.x, rows = n + 1, length = rows / 2;
  for (int k = 0; k < length; ++k) a[tid * length + k] = 0;
}

// The second load follows a store, so each element needs the one before it.
// CHECK-DAG: interleave{{.*}}one iteration may touch what another writes to 'v[i]'
__global__ void reloads(float *__restrict__ v, int *__restrict__ p) {
  for (int k = 1; k < 16; ++k) {
    const int i = threadIdx.x * 16 + k, before = p[i];
    p[i] = before - 1;
    v[i] += v[i + p[i] - before];
  }
}

// Past the end the difference is huge, so a later iteration would not stop.
// CHECK-DAG: :[[#@LINE+4]]:{{.*}}interleave{{.*}}can end early other than at an upper limit
__global__ void wraps(float *a, size_t n) {
  for (size_t i = threadIdx.x * 16; i < threadIdx.x * 16 + 16; ++i) {
    if (n - i < 4) break;
    a[i] = 0;
  }
}

// CHECK-DAG: :[[#@LINE+3]]:{{.*}}interleave{{.*}}not an upper limit
__global__ void startsBelowZero(float *a, unsigned n, int halo) {
  for (int k = 0; k < 16 && threadIdx.x * 16 + k + halo < n; ++k)
    a[threadIdx.x * 16 + k] = 0;
}

// CHECK-DAG: interleave{{.*}}'tally' may carry a value
struct Tally {
  mutable int calls = 0;
  __device__ int next() const { return ++calls; }
};
__global__ void counts(int *a, const Tally tally) {
  for (int k = 0; k < 16; ++k) a[threadIdx.x * 16 + k] = tally.next();
}

// CHECK-DAG: interleave{{.*}}'last' may carry a value
KERNEL(history) {
  float last[2] = {};
  for (int k = 0; k < 16; ++k) a[threadIdx.x * 16 + k] = last[k % 2] += k;
}

// CHECK-DAG: interleave{{.*}}it does not suit 'either<true>' as well
template <bool Running> __global__ void either(float *a) {
  for (int k = 1; k < 16; ++k) a[threadIdx.x * 16 + k] = Running ? a[threadIdx.x * 16 + k - 1] : 0;
}
void run(float *a) {
  either<false><<<1, 64>>>(a);
  either<true><<<1, 64>>>(a);
}
