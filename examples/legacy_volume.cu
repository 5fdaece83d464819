// A volume of shorts in the style of CUDA 10: a texture reference, which CUDA
// 12 removed, and a launch as Visual Studio formats it. It also scales its
// normalized reads back by the wrong constant. --fix --unsafe-fixes mends both.

#include <cmath>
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

const int width = 32, height = 8, depth = 4;
const int count = width * height * depth;

texture<short, cudaTextureType3D, cudaReadModeNormalizedFloat> volume;

__global__ void readBack(float *out) {
  const int x = threadIdx.x, y = threadIdx.y, z = blockIdx.x;
  const float density = tex3D(volume, (x + 0.5f) / width, (y + 0.5f) / height,
                              (z + 0.5f) / depth);
  out[(z * height + y) * width + x] = density * (65535 / 2.0);
}

int main() {
  std::vector<short> voxels(count);
  for (int i = 0; i < count; ++i)
    voxels[i] = static_cast<short>(-32767 + 65534 * i / (count - 1));

  const cudaExtent extent = make_cudaExtent(width, height, depth);
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<short>();
  cudaArray_t array;
  CHECK(cudaMalloc3DArray(&array, &format, extent));
  cudaMemcpy3DParms copy = {};
  copy.srcPtr =
      make_cudaPitchedPtr(voxels.data(), width * sizeof(short), width, height);
  copy.dstArray = array;
  copy.extent = extent;
  copy.kind = cudaMemcpyHostToDevice;
  CHECK(cudaMemcpy3D(&copy));

  volume.normalized = true;
  volume.filterMode = cudaFilterModeLinear;
  CHECK(cudaBindTextureToArray(volume, array, format));

  float *out;
  CHECK(cudaMalloc(&out, count * sizeof(float)));
  // clang-format off
  readBack << <depth, dim3(width, height) >> > (out);
  // clang-format on
  CHECK(cudaGetLastError());
  CHECK(cudaUnbindTexture(volume));
  std::vector<float> values(count);
  CHECK(cudaMemcpy(values.data(), out, count * sizeof(float),
                   cudaMemcpyDeviceToHost));

  int wrong = 0;
  for (int i = 0; i < count; ++i)
    wrong += std::fabs(values[i] - voxels[i]) > 0.05f;
  std::printf("%d of %d voxels are wrong\n", wrong, count);
  CHECK(cudaFreeArray(array));
  CHECK(cudaFree(out));
  return wrong != 0;
}
