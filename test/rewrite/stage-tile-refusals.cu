// RUN: %exits 1 %lint --checks='-*,cuda-access-*' --explain %s | FileCheck %s

#define X_AND_Y int x = threadIdx.x, y = threadIdx.y
#define KERNEL(name) __global__ void name(float *in, float *out, int n)

// CHECK-DAG: stage-tile{{.*}}already work together through barriers
KERNEL(barrier) {
  out[threadIdx.y * n + threadIdx.x] = in[threadIdx.x * n + threadIdx.y];
  __syncthreads();
}

// CHECK-DAG: stage-tile{{.*}}calls '__shfl_sync', which depends on who shares a warp
KERNEL(shuffles) {
  int x = threadIdx.x, y = threadIdx.y;
  out[y * n + x] = __shfl_sync(~0u, in[x * n + y], 0);
}

// CHECK-DAG: stage-tile{{.*}}'column' reads 'threadIdx' itself
__device__ int column() { return threadIdx.x; }
KERNEL(position) { out[threadIdx.y * n + column()] = in[column() * n + threadIdx.y]; }

// CHECK-DAG: stage-tile{{.*}}the code to change is inside a macro
KERNEL(macro) {
  X_AND_Y;
  out[y * n + x] = in[x * n + y];
}

// CHECK-DAG: stage-tile{{.*}}is in another function
__device__ void move(float *in, float *out, int x, int y, int n) { out[y * n + x] = in[x * n + y]; }
KERNEL(calls) { move(in, out, threadIdx.x, threadIdx.y, n); }

// CHECK-DAG: stage-tile{{.*}}is not a plain load or store
KERNEL(updates) {
  int x = threadIdx.x, y = threadIdx.y;
  out[y * n + x] += 1;
  in[x * n + y] += 1;
}

// CHECK-DAG: stage-tile{{.*}}not every thread of a block would come to a barrier
KERNEL(divergent) {
  int x = threadIdx.x, y = threadIdx.y;
  if (x >= n) return;
  for (int j = 0; j < 32; j += 8) out[(y + j) * n + x] = in[x * n + y + j];
}

// CHECK-DAG: stage-tile{{.*}}not in the body of a 'for' or a 'while'
KERNEL(testsLast) {
  int x = threadIdx.x, y = threadIdx.y, j = 0;
  do out[(y + j) * n + x] = in[x * n + y + j];
  while ((j += 8) < 32);
}

// CHECK-DAG: stage-tile{{.*}}would miss the barrier before the stores
KERNEL(leaves) {
  int x = threadIdx.x, y = threadIdx.y;
  if (x >= n) return;
  out[y * n + x] = 1;
  in[x * n + y] = 2;
}

// CHECK-DAG: stage-tile{{.*}}'x' changes on the way to it
KERNEL(changes) {
  int x = threadIdx.x, y = threadIdx.y;
  x += blockIdx.x * 32;
  out[y * n + x] = in[x * n + y];
}

// CHECK-DAG: stage-tile{{.*}}'in[y] > 0' reads memory or has an effect
KERNEL(masked) {
  int x = threadIdx.x, y = threadIdx.y;
  if (in[y] > 0) out[y * n + x] = in[x * n + y];
}

// CHECK-DAG: stage-tile{{.*}}is not of the form 'if (...) return;'
KERNEL(jumps) {
  int x = threadIdx.x, y = threadIdx.y;
  if (x >= n) {
    if (y > 3) return;
  }
  out[y * n + x] = in[x * n + y];
}

// CHECK-DAG: stage-tile{{.*}}it is under a 'switch'
KERNEL(chooses) {
  int x = threadIdx.x, y = threadIdx.y;
  switch (n % 2) {
  case 0: out[y * n + x] = in[x * n + y];
  }
}

// CHECK-DAG: stage-tile{{.*}}it is made through a reference
KERNEL(refers) {
  int x = threadIdx.x, y = threadIdx.y;
  const float &value = in[x * n + y];
  out[y * n + x] += value;
}

// CHECK-DAG: stage-tile{{.*}}'from' cannot be declared on its own
KERNEL(together) {
  int x = threadIdx.x, y = threadIdx.y;
  float *from = in + x * n, *to = out + y * n;
  to[x] += from[y];
}

// CHECK-DAG: stage-tile{{.*}}two variables are named 'x'
KERNEL(hides) {
  int x = threadIdx.x, y = threadIdx.y;
  int from = x * n + y, to = y * n + x;
  {
    int x = n;
    out[to] += in[from + x];
  }
}

// CHECK-DAG: stage-tile{{.*}}which is in the same buffer
KERNEL(ordered) {
  int x = threadIdx.x, y = threadIdx.y;
  if (x >= n) return;
  out[y * n + x] += 1;
  in[y * n + x] += out[x * n + y];
}

// CHECK-DAG: stage-tile{{.*}}the tiles would take too much shared memory
__global__ void large(const double2 *in, double2 *out, int n) {
  int x = threadIdx.x, y = threadIdx.y;
  double2 a = in[x * n + y], b = in[(x + n) * n + y], c = in[(x + 2 * n) * n + y];
  out[y * n + x] = a;
  out[(y + n) * n + x] = b;
  out[(y + 2 * n) * n + x] = c;
}
void run(double2 *in, double2 *out, int n) { large<<<1, dim3(32, 32)>>>(in, out, n); }

// CHECK-DAG: stage-tile{{.*}}the kernel has a lambda
KERNEL(lambda) {
  int x = threadIdx.x, y = threadIdx.y;
  const auto twice = [](float v) { return 2 * v; };
  out[y * n + x] = twice(in[x * n + y]);
}

// CHECK-DAG: stage-tile{{.*}}the kernel has a label
KERNEL(label) {
  int x = threadIdx.x, y = threadIdx.y;
  if (x >= n) goto end;
  out[y * n + x] = in[x * n + y];
end:;
}
