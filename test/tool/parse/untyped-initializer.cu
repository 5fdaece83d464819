// After an error, Clang leaves a constructor's arguments without a type.
// RUN: %exits 2 %lint %s 2>&1 | FileCheck %s --implicit-check-not=crashed

__device__ float along(float3 from, float3 to) {
  float3 way(to - from);
  return way.x;
}

// CHECK: kernel 'measure' not analysed: it calls 'along', which has errors
__global__ void measure(const float3 *points, float *out) {
  *out = along(points[0], points[1]);
}
