// RUN: %exits 1 %lint --checks='-*,cuda-texture-sampling' %s | FileCheck %s --implicit-check-not=warning:

#include "Inputs/objects.h"

void repeats(cudaArray_t array) {
  cudaTextureDesc d = {};
  // CHECK: :[[@LINE+1]]:22: warning: mirror addressing has no effect with unnormalized coordinates: any read outside the texture clamps [cuda-texture-sampling]
  d.addressMode[0] = cudaAddressModeMirror;
  d.addressMode[1] = cudaAddressModeMirror;
  over(array, d);
}

void mayRepeat(cudaArray_t array, bool periodic) {
  cudaTextureDesc d = {};
  if (periodic) {
    d.addressMode[0] = cudaAddressModeWrap;
    d.normalizedCoords = 1;
    over(array, d);
  } else {
    over(array, d);
  }
}

void axes() {
  cudaTextureDesc d = {};
  // CHECK: :[[@LINE+1]]:{{.*}} warning: border addressing is set on 2 of the texture's 3 axes: any read outside it along z clamps
  d.addressMode[0] = d.addressMode[1] = cudaAddressModeBorder;
  over(arrayOf<float>(8, 8), d);

  cudaTextureDesc flat = {};
  flat.addressMode[0] = flat.addressMode[1] = cudaAddressModeBorder;
  over(arrayOf<float>(8), flat);
  over(arrayOf<float>(8, 8, cudaArrayLayered), flat);

  cudaTextureDesc unit = {};
  // CHECK: :[[@LINE+1]]:{{.*}} warning: clamp addressing is set on 1 of the texture's 2 axes: any read outside it along y wraps
  unit.addressMode[0] = cudaAddressModeClamp;
  unit.normalizedCoords = 1;
  over(arrayOf<float>(8), unit);

  cudaTextureDesc harmless = {};
  harmless.addressMode[0] = cudaAddressModeClamp;
  over(arrayOf<float>(8, 8), harmless);
}

template <typename Texel> void smooth() {
  cudaTextureDesc d = {};
  // CHECK: :[[@LINE+1]]:{{.*}} warning: linear filtering needs floats, but 'short' texels are read as integers
  d.filterMode = cudaFilterModeLinear;
  over(arrayOf<Texel>(), d);
}
void filters() {
  smooth<float>();
  smooth<short>();
}

#define NORMALIZE(d, mode) cudaTextureDesc d = {}; d.readMode = mode
void readModes() {
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'uint2' texels cannot be read as normalized floats
  NORMALIZE(a, cudaReadModeNormalizedFloat);
  over(arrayOf<uint2>(), a);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'float' texels cannot be read as normalized floats
  NORMALIZE(b, cudaReadModeNormalizedFloat);
  over(arrayOf<float>(), b);
}

cudaResourceDesc rows(void *start, size_t width) {
  cudaResourceDesc r = {};
  r.resType = cudaResourceTypePitch2D;
  r.res.pitch2D.devPtr = start;
  r.res.pitch2D.desc = cudaCreateChannelDesc<float>();
  r.res.pitch2D.width = width;
  r.res.pitch2D.height = 8;
  return r;
}
void packed(size_t columns, cudaTextureObject_t *out) {
  float *data;
  cudaMalloc(&data, 1 << 20);
  cudaTextureDesc d = {};
  cudaResourceDesc r = rows(data, columns);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} 32 bytes apart, but these packed rows are so only if 'width' is a multiple of 8
  r.res.pitch2D.pitchInBytes = columns * sizeof(float);
  cudaCreateTextureObject(out, &r, &d, nullptr);
  r.res.pitch2D.pitchInBytes = (columns + 7) / 8 * 8 * sizeof(float);
  cudaCreateTextureObject(out, &r, &d, nullptr);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} this one starts 64 bytes into its allocation
  r.res.pitch2D.devPtr = data + 16;
  cudaCreateTextureObject(out, &r, &d, nullptr);
}
void guarded(size_t columns, cudaTextureObject_t *out) {
  if (columns % 8 != 0)
    return;
  float *data;
  cudaMalloc(&data, 1 << 20);
  cudaTextureDesc d = {};
  cudaResourceDesc r = rows(data, columns);
  r.res.pitch2D.pitchInBytes = columns * sizeof(float);
  cudaCreateTextureObject(out, &r, &d, nullptr);
}

void driverReference(CUmodule module, CUarray array) {
  CUtexref reference;
  cuModuleGetTexRef(&reference, module, "image");
  cuTexRefSetArray(reference, array, CU_TRSA_OVERRIDE_FORMAT);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: wrap addressing has no effect
  cuTexRefSetAddressMode(reference, 0, CU_TR_ADDRESS_MODE_WRAP);
}

texture<float, 2> tiles, periodic, field;
texture<int, 2> labels;
void references(cudaArray_t array, float *data) {
  // CHECK: :[[@LINE+1]]:{{.*}} warning: wrap addressing has no effect
  tiles.addressMode[0] = cudaAddressModeWrap;
  cudaBindTextureToArray(tiles, array);
  periodic.addressMode[0] = cudaAddressModeWrap;
  cudaBindTextureToArray(periodic, array);
  periodic.normalized = true;
  // CHECK: :[[@LINE+1]]:{{.*}} warning: linear filtering needs floats, but 'int' {{.*}} store floats
  labels.filterMode = cudaFilterModeLinear;
  cudaBindTextureToArray(labels, array);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} but these are 1000: allocate them with 'cudaMallocPitch'
  cudaBindTexture2D(nullptr, field, data, 250, 8, 250 * sizeof(float));
}
