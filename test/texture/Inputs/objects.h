#include <cuda.h>
#include <cuda_runtime.h>

template <typename Texel>
cudaArray_t arrayOf(size_t height = 8, size_t depth = 0, unsigned flags = 0) {
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<Texel>();
  cudaArray_t array;
  cudaMalloc3DArray(&array, &format, make_cudaExtent(8, height, depth), flags);
  return array;
}

inline cudaTextureObject_t over(cudaArray_t array, const cudaTextureDesc &sampling) {
  cudaResourceDesc resource = {};
  resource.resType = cudaResourceTypeArray;
  resource.res.array.array = array;
  cudaTextureObject_t object;
  cudaCreateTextureObject(&object, &resource, &sampling, nullptr);
  return object;
}

template <typename Texel> cudaTextureObject_t plain() {
  return over(arrayOf<Texel>(), {});
}

template <typename Texel> cudaTextureObject_t normalized() {
  cudaTextureDesc sampling = {};
  sampling.readMode = cudaReadModeNormalizedFloat;
  return over(arrayOf<Texel>(), sampling);
}
