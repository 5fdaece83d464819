// RUN: %exits 1 %lint --checks='-*,cuda-access-*' --explain %s | FileCheck %s

#define ID (blockIdx.x * blockDim.x + threadIdx.x)
#define CLEAR p[threadIdx.x] = float3()

// CHECK-DAG: stage-elements{{.*}}'get' also runs on the host
__host__ __device__ float3 get(const float3 *p, int i) { return p[i]; }
__global__ void shared(const float3 *p, float *out) { out[ID] = get(p, ID).x; }

// CHECK-DAG: stage-elements{{.*}}the element is copied in a lambda
__global__ void lambda(float3 *p) { [=] { p[ID] = float3(); }(); }

// CHECK-DAG: stage-elements{{.*}}the value of the assignment is used
__global__ void chained(float3 *p, float3 v) { v = p[ID] = v; }

// CHECK-DAG: stage-elements{{.*}}the order of the assignment's two sides may matter
__global__ void ordered(float3 *p) {
  int i = ID;
  p[i] = make_float3(i++, 0, 0);
}

// CHECK-DAG: stage-elements{{.*}}the assignment converts its value
__global__ void converts(uint3 *p, dim3 d) { p[ID] = d; }

// CHECK-DAG: stage-elements{{.*}}the code to change is inside a macro
__global__ void macro(float3 *p) { CLEAR; }

// CHECK-DAG: stage-elements{{.*}}'full' may have no shared memory to spare
__global__ void full(float3 *p) {
  __shared__ float3 all[4000];
  p[ID] = all[threadIdx.x];
}

// CHECK-DAG: stage-elements{{.*}}the elements are volatile
__global__ void flags(volatile int *a) { a[2 * ID] = a[2 * ID + 1]; }

// CHECK-DAG: stage-elements{{.*}}'Counted' cannot be copied word by word
struct Counted { int x, y; __device__ Counted(const Counted &) {} };
__global__ void counted(Counted *a) { a[ID].x = a[ID].y; }

// CHECK-DAG: stage-elements{{.*}}'made' cannot be declared without constructing
struct Made { int x = 1, y = 2; };
__global__ void constructed(Made *made) { made[ID].x = made[ID].y; }

// CHECK-DAG: stage-elements{{.*}}'table' is not a parameter
__device__ int table[4096];
__global__ void global() { table[2 * ID] = table[2 * ID + 1]; }

// CHECK-DAG: stage-elements{{.*}}not every access to 'two' is a subscript of one pointer
__global__ void twoNames(int *two) { two[2 * ID] = *(two + 2 * ID + 1); }

// CHECK-DAG: stage-elements{{.*}}the address of an element of 'sums' is taken
__global__ void atomic(int *sums) { atomicAdd(&sums[2 * ID], sums[2 * ID + 1]); }

// CHECK-DAG: stage-elements{{.*}}jumps between its accesses to 'left'
__global__ void returns(int *left) {
  left[2 * ID] = 1;
  if (left[2 * ID + 1]) return;
  left[2 * ID + 1] = 2;
}

// CHECK-DAG: stage-elements{{.*}}part of 'rows' is no short run of fixed length
__global__ void open(int *rows, int n) {
  for (int k = 0; k < n; ++k) rows[ID * n + k] = k;
}

// CHECK-DAG: stage-elements{{.*}}the pointer into 'moved' moves
__global__ void moves(int *moved) {
  moved[2 * ID] = 0;
  ++moved;
  moved[2 * ID] = 1;
}

// CHECK-DAG: stage-elements{{.*}}at most half of its part of 'sparse'
__global__ void oneField(float3 *sparse) { sparse[ID].x = 0; }

// CHECK-DAG: stage-elements{{.*}}may skip the ends of its part of 'ragged'
__global__ void tail(int *ragged, int n) {
  for (int k = 0; k < 4; ++k)
    if (4 * ID + k < n) ragged[4 * ID + k] = k;
}

// CHECK-DAG: stage-elements{{.*}}parts of 'gaps' that a warp uses do not fill one range
__global__ void apart(int *gaps) { gaps[8 * ID] = gaps[8 * ID + 1]; }

// CHECK-DAG: stage-elements{{.*}}threads share the parts of 'both' that they write
__global__ void halves(int *both) {
  for (int k = 0; k < 2; ++k) both[2 * ID + k] += threadIdx.y;
}

// CHECK-DAG: stage-elements{{.*}}uses 'other' in a way that was not traced
__global__ void skipped(int *other) {
  other[2 * ID] = 0;
#ifdef MORE
  other[0] = 1;
#endif
  other[2 * ID + 1] = 0;
}

// CHECK-DAG: stage-elements{{.*}}would begin or end under an #if
__global__ void straddles(int *a) {
  a[2 * ID] = 0;
#ifndef LESS
  a[2 * ID + 1] = 0;
#endif
}

// CHECK-DAG: stage-elements{{.*}}where a thread's part of 'late' starts cannot be written
__global__ void unnamed(int *late, const int *start) {
  late[start[0] + 2 * ID] = late[start[0] + 2 * ID + 1];
}

// CHECK-DAG: stage-elements{{.*}}more registers than a block of 1024 threads has
__global__ void large(int *a) {
  for (int k = 0; k < 64; ++k) a[64 * ID + k] += k;
}

// CHECK-DAG: stage-elements{{.*}}differ between launches or instantiations
template <int Count> __global__ void sized(int *a) {
  for (int k = 0; k < Count; ++k) a[Count * ID + k] += k;
}

// CHECK-DAG: stage-elements{{.*}}not every instantiation is known
template <typename T> __global__ void unused(T *a) { a[2 * ID] = a[2 * ID + 1]; }

void run(int *a) {
  halves<<<4, dim3(32, 2)>>>(a);
  large<<<4, 1024>>>(a);
  sized<4><<<4, 128>>>(a);
  sized<8><<<4, 128>>>(a);
}
