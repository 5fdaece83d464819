// RUN: %exits 1 %lint --checks='-*,cuda-texture-*' %s | FileCheck %s --implicit-check-not=warning:

#define RED(t, at) tex2D<uchar4>(t, at, 0).x
__global__ void bytes(cudaTextureObject_t t, unsigned char *out) {
  // CHECK: :[[@LINE+1]]:12: warning: 'uchar4' texels are fetched as integers, up to 255, but are multiplied by 255 as if they were normalized [cuda-texture-sampling]
  out[0] = 255.0f * RED(t, 0);
  // CHECK: :[[@LINE+1]]:12: note: the same happens here
  out[1] = (0.5f * RED(t, 1) + 0.5f * RED(t, 2)) * 255 + 0.5f;
}

template <typename T> __global__ void widen(cudaTextureObject_t t, float *out) {
  // CHECK: :[[@LINE+1]]:12: warning: 'short' texels are fetched as integers, up to 32767,
  out[0] = tex2D<T>(t, 0, 0) * 32767.f;
}
template __global__ void widen<short>(cudaTextureObject_t, float *);
template __global__ void widen<float>(cudaTextureObject_t, float *);

__global__ void meant(cudaTextureObject_t t, unsigned char *out, float low, float high) {
  out[0] = 255.0f * RED(t, 0) / high;
  out[1] = 255.0f * (RED(t, 1) - low) / (high - low);
  out[2] = RED(t, 2) / 255.0f * 255.0f;
  // A mask of zeros and ones.
  out[3] = 255 * RED(t, 3);
  out[4] = 255.0f * (RED(t, 4) > 7);
  out[5] = 255.0f * tex2D<float4>(t, 5, 0).x;
}
