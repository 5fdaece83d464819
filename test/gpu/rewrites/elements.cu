// REQUIRES: gpu, nvcc
// RUN: rm -rf %t
// RUN: %exits 1 %lint --emit-bundle=%t %s
// RUN: %verify %t | FileCheck --implicit-check-not=different %s

template <int Count> struct Floats { float at[Count]; };
struct Mixed { double mass; int id; short kind; char flags[2]; float x, y; };

// CHECK-DAG: shift {{.*}}stage-elements{{ +}}identical
__global__ void shift(float3 *points, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  float3 p = points[i];
  p.x += 2;
  p.z *= p.y;
  points[i] = p;
}

// CHECK-DAG: copy4 {{.*}}stage-elements{{ +}}identical
__global__ void copy4(const Floats<4> *in, Floats<4> *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = in[i];
}

// CHECK-DAG: copy5 {{.*}}stage-elements{{ +}}identical
__global__ void copy5(const Floats<5> *in, Floats<5> *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = in[i];
}

// CHECK-DAG: copy6 {{.*}}stage-elements{{ +}}identical
__global__ void copy6(const Floats<6> *in, Floats<6> *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = in[i];
}

// CHECK-DAG: copy8 {{.*}}stage-elements{{ +}}identical
__global__ void copy8(const Floats<8> *in, Floats<8> *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = in[i];
}

// CHECK-DAG: copy9 {{.*}}stage-elements{{ +}}identical
__global__ void copy9(const Floats<9> *in, Floats<9> *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = in[i];
}

// CHECK-DAG: copy16 {{.*}}stage-elements{{ +}}identical
__global__ void copy16(const Floats<16> *in, Floats<16> *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = in[i];
}

// CHECK-DAG: copy19 {{.*}}stage-elements{{ +}}identical
__global__ void copy19(const Floats<19> *in, Floats<19> *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = in[i];
}

// CHECK-DAG: fill {{.*}}stage-elements{{ +}}identical
struct Six { double at[6]; };
__global__ void fill(Six *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = {{1.0 * i, 1, 2, 3, 4, 5}};
}

// CHECK-DAG: copy32 {{.*}}stage-elements{{ +}}identical
__global__ void copy32(const Floats<32> *in, Floats<32> *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = in[i];
}

// CHECK-DAG: bytes {{.*}}stage-elements{{ +}}identical
struct Label { char text[7]; };
__global__ void bytes(const Label *in, Label *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = in[i];
}

// Blocks of 100 threads end in a partial warp.
// CHECK-DAG: pixels {{.*}}stage-elements{{ +}}identical
__global__ void pixels(const short3 *in, short3 *out, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x) {
    short3 p = in[i];
    out[i] = make_short3(p.z, p.y, p.x);
  }
}

// Some warps diverge and some do not.
// CHECK-DAG: divergent {{.*}}stage-elements{{ +}}identical
__device__ void put(Mixed *all, int i, const Mixed &value) { all[i] = value; }
__global__ void divergent(Mixed *all, const int *keys, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n || keys[i] < 20) return;
  Mixed m = all[i];
  m.id += keys[i];
  put(all, i, m);
}

// CHECK-DAG: square {{.*}}stage-elements{{ +}}identical
__global__ void square(const float *in, float *out, int n) {
  int matrix = blockIdx.x * blockDim.x + threadIdx.x;
  if (matrix >= n) return;
  for (int i = 0; i < 5; ++i)
    for (int j = 0; j < 5; ++j) {
      float sum = 0;
      for (int k = 0; k < 5; ++k)
        sum = fmaf(in[matrix * 25 + i * 5 + k], in[matrix * 25 + k * 5 + j], sum);
      out[matrix * 25 + i * 5 + j] = sum;
    }
}

// Four threads share a tile of 6 x 4 values.
// CHECK-DAG: tiled {{.*}}stage-elements{{ +}}identical
__global__ void tiled(float *values, int tiles) {
  int id = blockIdx.x * blockDim.x + threadIdx.x;
  if (id < 4 * tiles)
    for (int k = 1; k < 6; ++k)
      values[id / 4 * 24 + k * 4 + id % 4] += values[id / 4 * 24 + (k - 1) * 4 + id % 4];
}

// CHECK-DAG: fields {{.*}}stage-elements{{ +}}identical
__global__ void fields(Mixed *all, int n) {
  for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x) {
    all[i].x += all[i].id;
    if (all[i].y > 0.5f) all[i].mass = 1;
  }
}

void run(void *a, void *b, int n) {
  shift<<<(n + 255) / 256, 256>>>((float3 *)a, n);
  copy4<<<(n + 255) / 256, 256>>>((Floats<4> *)a, (Floats<4> *)b, n);
  copy5<<<(n + 255) / 256, 256>>>((Floats<5> *)a, (Floats<5> *)b, n);
  copy6<<<(n + 255) / 256, 256>>>((Floats<6> *)a, (Floats<6> *)b, n);
  copy8<<<(n + 255) / 256, 256>>>((Floats<8> *)a, (Floats<8> *)b, n);
  copy9<<<(n + 255) / 256, 256>>>((Floats<9> *)a, (Floats<9> *)b, n);
  copy16<<<(n + 255) / 256, 256>>>((Floats<16> *)a, (Floats<16> *)b, n);
  copy19<<<(n + 255) / 256, 256>>>((Floats<19> *)a, (Floats<19> *)b, n);
  fill<<<(n + 1023) / 1024, 1024>>>((Six *)a, n);
  copy32<<<(n + 63) / 64, 64>>>((Floats<32> *)a, (Floats<32> *)b, n);
  bytes<<<(n + 255) / 256, 256>>>((Label *)a, (Label *)b, n);
  pixels<<<(n + 399) / 400, 100>>>((short3 *)a, (short3 *)b, n);
  divergent<<<(n + 511) / 512, 512>>>((Mixed *)a, (int *)b, n);
  square<<<(n + 127) / 128, 128>>>((float *)a, (float *)b, n);
  tiled<<<(n + 63) / 64, 256>>>((float *)a, n);
  fields<<<(n + 511) / 512, 256>>>((Mixed *)a, n);
}
