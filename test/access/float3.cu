// RUN: %exits 1 %lint --sort=file --checks='-*,cuda-access-*,-*-indirect' %s | FileCheck %s --implicit-check-not=warning:

__global__ void whole(float3 *v) {
  // CHECK: :[[@LINE+1]]:3: warning: each warp writes 12 sectors of 'v' where 4 would do: a 'float3' moves one component at a time, and neighbouring threads are 12 bytes apart [cuda-access-float3]
  v[threadIdx.x] = make_float3(1, 2, 3);
}

#define RED(pixel) (pixel).x
template <typename Pixel> __global__ void channel(const Pixel *image, int *out) {
  // CHECK: :[[@LINE+1]]:{{.*}} reads 3 sectors of 'image' where 1 would do: a 'uchar3' {{.*}} [cuda-access-float3]
  out[threadIdx.x] = RED(image[threadIdx.x]);
}
template __global__ void channel(const uchar3 *, int *);

__global__ void column(float3 *v, int n) {
  // CHECK: :[[@LINE+1]]:{{.*}} 'n' float3 elements apart [cuda-access-strided]
  v[threadIdx.x * n + threadIdx.y] = float3{};
}

__global__ void broadcast(const float3 *v, float *out) {
  float3 centre = v[blockIdx.x];
  out[threadIdx.x] = centre.x + centre.y;
}
