// Waste has high impact where mending it gains on a GPU, and is then shown first
// and in full. The gains in the comments were measured on an H200.
// DEFINE: %{lint} = %lint --checks='-*,cuda-access-*' %s
// DEFINE: %{flags} = -- -isystem %S/Inputs
// RUN: %exits 1 %{lint} --min-impact=high --sort=file %{flags} | FileCheck %s --implicit-check-not=warning:
// RUN: %exits 1 %{lint} %{flags} 2>&1 | FileCheck %s --check-prefix=ALL
// RUN: %exits 1 %{lint} --format=json %{flags} | grep -o '"impact": *"[a-z]*"' | uniq -c | FileCheck %s --check-prefix=JSON
// RUN: %lint --checks='-*,cuda-access-float3' --min-impact=high %s %{flags} 2>&1 | FileCheck %s --check-prefix=NONE

// ALL-COUNT-4: is launched here
// ALL-NOT: note: {{.*}}launch
// ALL: Low impact: 7.
// JSON: 4 "impact":{{ *}}"high"
// JSON-NEXT: 7 "impact":{{ *}}"low"
// NONE: No findings

#include <generator.h>

#define INDEX (blockIdx.x * blockDim.x + threadIdx.x)

// 1.9 times as fast with wide loads.
__global__ void sumsOf16(const float *in, float *out) {
  float sum = 0;
  // CHECK: :[[@LINE+1]]:{{.*}} warning:
  for (int k = 0; k < 16; ++k) sum += in[INDEX * 16 + k];
  out[INDEX] = sum;
}

// 1.01: DRAM is the limit either way.
__global__ void sumsOf4(const float *in, float *out) {
  float sum = 0;
  for (int k = 0; k < 4; ++k) sum += in[INDEX * 4 + k];
  out[INDEX] = sum;
}

// Each store goes to L2.
__global__ void runsOf4(const float *__restrict__ in, float *out) {
  // CHECK: :[[@LINE+1]]:{{.*}} warning:
  for (int k = 0; k < 4; ++k) out[INDEX * 4 + k] = in[INDEX];
}

struct Particle {
  float x, y, z, vx, vy, vz, mass, charge;
};
// 4.1: most of what DRAM delivers is not used.
// CHECK: :[[@LINE+1]]:{{.*}} warning:
__global__ void twoFields(Particle *p) { p[INDEX].x += p[INDEX].vx; }

// 0.98.
__global__ void wholeVectors(float3 *points) {
  const float3 p = points[INDEX];
  points[INDEX] = {p.x + 1, p.y + 1, p.z + 1};
}

__global__ void afterMuchWork(float *out, int rounds) {
  float x = INDEX;
  for (int k = 0; k < rounds; ++k) x = sinf(x);
  out[INDEX * 8] = x;
}

__global__ void once(float *out) { out[threadIdx.x * 8] = 0; }
// CHECK: :[[@LINE+1]]:{{.*}} warning:
__global__ void often(float *out) { out[INDEX * 8] = 0; }
static __global__ void neverLaunched(float *out) { out[INDEX * 8] = 0; }

__global__ void diagonal(float *a, int n) {
  if (INDEX < n) a[INDEX * n + INDEX] += 1;
}

__global__ void draw(GeneratorState *states) { ++states[INDEX].counter; }

void runAll(float *a, float *b, Particle *p, float3 *points, GeneratorState *states, int n) {
  sumsOf16<<<n, 256>>>(a, b);
  sumsOf4<<<n, 256>>>(a, b);
  runsOf4<<<n, 256>>>(a, b);
  twoFields<<<n, 256>>>(p);
  wholeVectors<<<n, 256>>>(points);
  afterMuchWork<<<n, 256>>>(a, n);
  once<<<1, 32>>>(a);
  often<<<n, 256>>>(a);
  diagonal<<<n, 256>>>(a, n);
  draw<<<n, 256>>>(states);
}
