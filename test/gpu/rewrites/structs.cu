// Kernels for the soa and align rewrites.
//
// REQUIRES: gpu, nvcc
// RUN: rm -rf %t && %exits 1 %lint --checks='-*,cuda-access-*' --emit-bundle=%t %s
// RUN: %verify --set n=1001 %t
// RUN: %verify %t

struct Eight { float a, b, c, d, e, f, g, h; };
struct Four { float a, b, c, d; };
struct Pair { int key, value; };
struct Mixed { double weight; short tags[2]; float2 place; char kind; };

__global__ void twoFields(const Eight *in, float *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = in[i].a + in[i].b;
}

__global__ void updateField(Eight *items, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) items[i].a += items[i].d;
}

__global__ void copyFour(const Four *in, Four *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = in[i];
}

__global__ void copyWhole(const Eight *in, Eight *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = in[i];
}

__global__ void scaleVectors(const float3 *in, float3 *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  float3 v = in[i];
  out[i] = make_float3(2 * v.x, 2 * v.y, 2 * v.z);
}

__global__ void flipPairs(Pair *pairs, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  Pair pair = pairs[i];
  pairs[i] = {pair.value, pair.key};
}

__global__ void mixedFields(Mixed *items, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  Mixed &item = items[i];
  item.weight += item.place.y * item.tags[1];
  item.kind ^= 1;
}

void runTwoFields(const Eight *in, float *out, int n) {
  twoFields<<<(n + 255) / 256, 256>>>(in, out, n);
}
void runUpdateField(Eight *items, int n) { updateField<<<(n + 255) / 256, 256>>>(items, n); }
void runCopyFour(const Four *in, Four *out, int n) {
  copyFour<<<(n + 255) / 256, 256>>>(in, out, n);
}
void runCopyWhole(const Eight *in, Eight *out, int n) {
  copyWhole<<<(n + 255) / 256, 256>>>(in, out, n);
}
void runScaleVectors(const float3 *in, float3 *out, int n) {
  scaleVectors<<<(n + 255) / 256, 256>>>(in, out, n);
}
void runFlipPairs(Pair *pairs, int n) { flipPairs<<<(n + 255) / 256, 256>>>(pairs, n); }
void runMixedFields(Mixed *items, int n) { mixedFields<<<(n + 99) / 100, 100>>>(items, n); }
