// RUN: %exits 1 %lint --checks='-*,cuda-texture-*' %s | FileCheck %s --implicit-check-not=warning:

#include "Inputs/objects.h"

__device__ float sample(cudaTextureObject_t t, float x) { return tex2D<float>(t, x, 0); }

__global__ void shorts(cudaTextureObject_t t, float *out, short *back) {
  // CHECK: :[[@LINE+1]]:12: warning: a normalized read of 'short' is scaled back by 32767.5, but it was divided by 32767 [cuda-texture-sampling]
  out[0] = sample(t, 0) * 65535 / 2.0;
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} scaled back by 32768,
  out[1] = 32768 * (0.5f * (sample(t, 1) + sample(t, 2)));
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} scaled back by 65535,
  back[0] = sample(t, 3) * 65535;
  // CHECK: :[[@LINE+1]]:{{.*}} warning: a normalized read, which is at most 1, is converted to 'short' unscaled: multiply it by 32767 first
  back[1] = sample(t, 4);
  back[2] = sample(t, 5) * 32767;
  out[2] = sample(t, 6) * 32767.5f + 32767.5f;
  out[3] = sample(t, 7) * 1000;
}

__global__ void bytes(cudaTextureObject_t t, uchar4 *out, int *bins) {
  const float4 v = tex2D<float4>(t, 0, 0);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} 'uchar4' is scaled back by 256, but it was divided by 255
  out[0].x = v.x * 256;
  out[0].y = fminf(v.y * 256, 255);
  out[0].z = v.z * 255.5f;
  ++bins[(int)(v.w * 256)];
  out[1].x = (0.2989f * v.x + 0.587f * v.y + 0.114f * v.z) * 255;
  out[1].z = v.z * 254 + 1;
  bins[0] = v.x + 0.5f;
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} converted to 'unsigned char' unscaled
  out[1].y = v.y + 0.5f;
}

__global__ void floats(cudaTextureObject_t t, int *out) { *out = sample(t, 0) * 256; }

void launch(void *out) {
  shorts<<<1, 1>>>(normalized<short>(), (float *)out, (short *)out);
  bytes<<<1, 1>>>(normalized<uchar4>(), (uchar4 *)out, (int *)out);
  floats<<<1, 1>>>(plain<float>(), (int *)out);
}
