// RUN: %exits 1 %lint --checks='-*,cuda-texture-channels' %s | FileCheck %s --implicit-check-not=warning:

#include "Inputs/objects.h"

cudaArray_t array;

template <typename Texel> void allocate() {
  // CHECK: :[[@LINE+1]]:34: warning: there is no channel format for 'float3': textures have 1, 2 or 4 channels; use 'float4' [cuda-texture-channels]
  cudaChannelFormatDesc format = cudaCreateChannelDesc<Texel>();
  // CHECK: :[[@LINE+1]]:3: note: 'cudaMalloc3DArray' fails here
  cudaMalloc3DArray(&array, &format, make_cudaExtent(3, 5, 7));
}
void volumes() {
  allocate<float4>();
  // CHECK: :[[@LINE+1]]:3: note: called from here
  allocate<float3>();
}

#define ALLOCATE(format) do { auto made = format; cudaMallocArray(&array, &made, 8, 8); } while (0)
void formats(int bits) {
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} 'double': channels have at most 32 bits; use 'int2'
  ALLOCATE(cudaCreateChannelDesc<double>());
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} of 8, 8, 8, 0 bits: {{.*}} use 'uchar4'
  ALLOCATE(cudaCreateChannelDesc(8, 8, 8, 0, cudaChannelFormatKindUnsigned));
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} of 4, 0, 0, 0 bits: {{.*}} 16 or 32 bits
  ALLOCATE(cudaCreateChannelDesc(sizeof(float), 0, 0, 0, cudaChannelFormatKindFloat));
  ALLOCATE(cudaCreateChannelDesc(bits, 0, 0, 0, cudaChannelFormatKindFloat));
  ALLOCATE(cudaCreateChannelDescNV12());
  ALLOCATE(cudaCreateChannelDescHalf4());
  ALLOCATE(cudaCreateChannelDesc<cudaChannelFormatKindUnsignedBlockCompressed6H>());
}

// CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} 'short3': {{.*}} use 'short4'
cudaChannelFormatDesc returned() { return cudaCreateChannelDesc<short3>(); }
bool asked() { return cudaCreateChannelDesc<double2>().f != cudaChannelFormatKindNone; }

void driver(CUarray *out) {
  CUDA_ARRAY3D_DESCRIPTOR shape = {};
  shape.Format = CU_AD_FORMAT_FLOAT;
  // CHECK: :[[@LINE+1]]:23: warning: {{.*}} use 'float4'
  shape.NumChannels = 3;
  cuArray3DCreate(out, &shape);
}

// CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} 'uchar3': {{.*}} use 'uchar4'
texture<uchar3, 2> photo;

__global__ void asFloat(cudaTextureObject_t t, float *out) {
  // CHECK: :[[@LINE+1]]:10: warning: a texture of 'unsigned char' is fetched as 'float': it gives integers
  *out = tex2D<float>(t, 0, 0);
}
struct View {
  int width;
  cudaTextureObject_t texels;
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} 'uchar4' is fetched as 'uchar4': a normalized read gives floats
  __device__ int red() const { return tex2D<uchar4>(texels, 0, 0).x; }
};
__global__ void asInteger(View view, int *out) { *out = view.red(); }
// CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} only 8 of a channel's 16 bits are kept
__global__ void narrow(cudaTextureObject_t t, int *out) { *out = tex2D<char>(t, 0, 0); }
// CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} only 1 of the 4 components can hold data
__global__ void wide(cudaTextureObject_t t, float4 *out) { *out = tex2D<float4>(t, 0, 0); }

__global__ void fewer(cudaTextureObject_t t, int *out) { *out = tex2D<int>(t, 0, 0); }
__global__ void gathers(cudaTextureObject_t t, float4 *out) { *out = tex2Dgather<float4>(t, 0, 0); }
__global__ void bits(cudaTextureObject_t t, double *out) {
  const int2 halves = tex2D<int2>(t, 0, 0);
  *out = __hiloint2double(halves.y, halves.x);
}
__global__ void either(cudaTextureObject_t t, bool bytes, float *out) {
  *out = bytes ? tex2D<unsigned char>(t, 0, 0) : tex2D<float>(t, 0, 0);
}

void launch(void *out, bool bytes) {
  asFloat<<<1, 1>>>(plain<unsigned char>(), (float *)out);
  asInteger<<<1, 1>>>({8, normalized<uchar4>()}, (int *)out);
  narrow<<<1, 1>>>(plain<short>(), (int *)out);
  wide<<<1, 1>>>(plain<float>(), (float4 *)out);
  fewer<<<1, 1>>>(plain<uchar4>(), (int *)out);
  gathers<<<1, 1>>>(plain<float>(), (float4 *)out);
  bits<<<1, 1>>>(plain<float2>(), (double *)out);
  either<<<1, 1>>>(plain<float>(), bytes, (float *)out);
}

// Nothing says which of these runs before the launch.
cudaTextureObject_t current;
void loadFloats() { current = plain<float>(); }
void loadBytes() { current = plain<unsigned char>(); }
__global__ void show(cudaTextureObject_t t, float *out) { *out = tex2D<float>(t, 0, 0); }
void showFloats(float *out) { show<<<1, 1>>>(current, out); }
