// A vector field in a 3D texture, read by blocks of 3x5x7 threads.
//
// The field has three components, but textures have 1, 2 or 4 channels, so each
// texel is a float4. Change Texel to float3 to see cuda-texture-channels.

#include <cstdio>
#include <cstdlib>
#include <cuda_runtime.h>
#include <vector>

#define CHECK(call)                                                            \
  do {                                                                         \
    const cudaError_t status = (call);                                         \
    if (status != cudaSuccess) {                                               \
      std::fprintf(stderr, "%s: %s\n", #call, cudaGetErrorString(status));     \
      std::exit(2);                                                            \
    }                                                                          \
  } while (0)

using Texel = float4;
constexpr int width = 3, height = 5, depth = 7;
constexpr int count = width * height * depth;

__global__ void squaredLengths(cudaTextureObject_t field, float *out) {
  const int x = threadIdx.x, y = threadIdx.y, z = threadIdx.z;
  const float4 v = tex3D<float4>(field, x + 0.5f, y + 0.5f, z + 0.5f);
  out[(z * height + y) * width + x] = v.x * v.x + v.y * v.y + v.z * v.z;
}

int main() {
  std::vector<Texel> vectors(count);
  for (int i = 0; i < count; ++i) {
    vectors[i].x = i % width;
    vectors[i].y = 10 * (i / width % height);
    vectors[i].z = 100 * (i / (width * height));
  }

  // An array's extent counts elements; the host's pitch counts bytes.
  const cudaExtent extent = make_cudaExtent(width, height, depth);
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<Texel>();
  cudaArray_t array;
  CHECK(cudaMalloc3DArray(&array, &format, extent));
  cudaMemcpy3DParms copy = {};
  copy.srcPtr =
      make_cudaPitchedPtr(vectors.data(), width * sizeof(Texel), width, height);
  copy.dstArray = array;
  copy.extent = extent;
  copy.kind = cudaMemcpyHostToDevice;
  CHECK(cudaMemcpy3D(&copy));

  cudaResourceDesc resource = {};
  resource.resType = cudaResourceTypeArray;
  resource.res.array.array = array;
  cudaTextureDesc sampling = {};
  for (int axis = 0; axis < 3; ++axis)
    sampling.addressMode[axis] = cudaAddressModeClamp;
  cudaTextureObject_t field;
  CHECK(cudaCreateTextureObject(&field, &resource, &sampling, nullptr));

  float *out;
  CHECK(cudaMalloc(&out, count * sizeof(float)));
  squaredLengths<<<1, dim3(width, height, depth)>>>(field, out);
  CHECK(cudaGetLastError());
  std::vector<float> lengths(count);
  CHECK(cudaMemcpy(lengths.data(), out, count * sizeof(float),
                   cudaMemcpyDeviceToHost));

  int wrong = 0;
  for (int i = 0; i < count; ++i) {
    const Texel v = vectors[i];
    wrong += lengths[i] != v.x * v.x + v.y * v.y + v.z * v.z;
  }
  std::printf("%d of %d voxels are wrong\n", wrong, count);
  CHECK(cudaDestroyTextureObject(field));
  CHECK(cudaFreeArray(array));
  CHECK(cudaFree(out));
  return wrong != 0;
}
