// Texture and surface references, which CUDA 12 removed. Declarations only.

#if __CUDALINT_CUDA_VERSION >= 12000

struct textureReference {
  int normalized;
  enum cudaTextureFilterMode filterMode;
  enum cudaTextureAddressMode addressMode[3];
  struct cudaChannelFormatDesc channelDesc;
  int sRGB;
  unsigned maxAnisotropy;
  enum cudaTextureFilterMode mipmapFilterMode;
  float mipmapLevelBias, minMipmapLevelClamp, maxMipmapLevelClamp;
  int disableTrilinearOptimization;
};

struct surfaceReference {
  struct cudaChannelFormatDesc channelDesc;
};

#ifdef __cplusplus
#define __CUDALINT_DEFAULT(value) = value
extern "C" {
#else
#define __CUDALINT_DEFAULT(value)
#endif
cudaError_t cudaBindTexture(size_t *offset, const struct textureReference *tex,
                            const void *devPtr,
                            const struct cudaChannelFormatDesc *desc,
                            size_t size __CUDALINT_DEFAULT(~0u));
cudaError_t cudaBindTexture2D(size_t *offset,
                              const struct textureReference *tex,
                              const void *devPtr,
                              const struct cudaChannelFormatDesc *desc,
                              size_t width, size_t height, size_t pitch);
cudaError_t cudaBindTextureToArray(const struct textureReference *tex,
                                   cudaArray_const_t array,
                                   const struct cudaChannelFormatDesc *desc);
cudaError_t
cudaBindTextureToMipmappedArray(const struct textureReference *tex,
                                cudaMipmappedArray_const_t array,
                                const struct cudaChannelFormatDesc *desc);
cudaError_t cudaUnbindTexture(const struct textureReference *tex);
cudaError_t cudaGetTextureAlignmentOffset(size_t *offset,
                                          const struct textureReference *tex);
cudaError_t cudaGetTextureReference(const struct textureReference **tex,
                                    const void *symbol);
cudaError_t cudaBindSurfaceToArray(const struct surfaceReference *surf,
                                   cudaArray_const_t array,
                                   const struct cudaChannelFormatDesc *desc);
cudaError_t cudaGetSurfaceReference(const struct surfaceReference **surf,
                                    const void *symbol);
#undef __CUDALINT_DEFAULT
#ifdef __cplusplus
}
#endif

#ifdef __CUDA__

template <class T, int Type = cudaTextureType1D,
          cudaTextureReadMode Mode = cudaReadModeElementType>
struct __attribute__((device_builtin_texture_type)) texture : textureReference {
  texture(int normalized = 0,
          cudaTextureFilterMode filter = cudaFilterModePoint,
          cudaTextureAddressMode address = cudaAddressModeClamp);
  texture(int normalized, cudaTextureFilterMode filter,
          cudaTextureAddressMode address, cudaChannelFormatDesc desc);
};

template <class T, int Type = 1>
struct __attribute__((device_builtin_surface_type)) surface : surfaceReference {
};

#define __CUDALINT_BIND(name, ...)                                             \
  template <class T, int Type, cudaTextureReadMode Mode>                       \
  cudaError_t name(__VA_ARGS__);
#define __CUDALINT_TEX const texture<T, Type, Mode> &tex
__CUDALINT_BIND(cudaBindTexture, size_t *offset, __CUDALINT_TEX,
                const void *devPtr, size_t size = ~0u)
__CUDALINT_BIND(cudaBindTexture, size_t *offset, __CUDALINT_TEX,
                const void *devPtr, const cudaChannelFormatDesc &desc,
                size_t size = ~0u)
__CUDALINT_BIND(cudaBindTexture2D, size_t *offset, __CUDALINT_TEX,
                const void *devPtr, size_t width, size_t height, size_t pitch)
__CUDALINT_BIND(cudaBindTexture2D, size_t *offset, __CUDALINT_TEX,
                const void *devPtr, const cudaChannelFormatDesc &desc,
                size_t width, size_t height, size_t pitch)
__CUDALINT_BIND(cudaBindTextureToArray, __CUDALINT_TEX, cudaArray_const_t array)
__CUDALINT_BIND(cudaBindTextureToArray, __CUDALINT_TEX, cudaArray_const_t array,
                const cudaChannelFormatDesc &desc)
__CUDALINT_BIND(cudaBindTextureToMipmappedArray, __CUDALINT_TEX,
                cudaMipmappedArray_const_t array)
__CUDALINT_BIND(cudaBindTextureToMipmappedArray, __CUDALINT_TEX,
                cudaMipmappedArray_const_t array,
                const cudaChannelFormatDesc &desc)
__CUDALINT_BIND(cudaUnbindTexture, __CUDALINT_TEX)
__CUDALINT_BIND(cudaGetTextureAlignmentOffset, size_t *offset, __CUDALINT_TEX)
#undef __CUDALINT_TEX
#undef __CUDALINT_BIND

template <class T, int Type>
cudaError_t cudaBindSurfaceToArray(const surface<T, Type> &surf,
                                   cudaArray_const_t array);
template <class T, int Type>
cudaError_t cudaBindSurfaceToArray(const surface<T, Type> &surf,
                                   cudaArray_const_t array,
                                   const cudaChannelFormatDesc &desc);

// A normalized read gives floats, as many as the element has components.
template <class T> auto __cudalint_floats(T t, int) -> decltype(t.w, float4());
template <class T> auto __cudalint_floats(T t, long) -> decltype(t.y, float2());
float __cudalint_floats(...);
template <class T, cudaTextureReadMode> struct __cudalint_texel {
  typedef T type;
};
template <class T> struct __cudalint_texel<T, cudaReadModeNormalizedFloat> {
  typedef decltype(__cudalint_floats(T(), 0)) type;
};

#define __CUDALINT_FETCH(name, ...)                                            \
  template <class T, int Type, cudaTextureReadMode Mode>                       \
  __device__ typename __cudalint_texel<T, Mode>::type name(                    \
      texture<T, Type, Mode> tex, __VA_ARGS__);
__CUDALINT_FETCH(tex1Dfetch, int x)
__CUDALINT_FETCH(tex1D, float x)
__CUDALINT_FETCH(tex2D, float x, float y)
__CUDALINT_FETCH(tex3D, float x, float y, float z)
__CUDALINT_FETCH(tex1DLayered, float x, int layer)
__CUDALINT_FETCH(tex2DLayered, float x, float y, int layer)
__CUDALINT_FETCH(texCubemap, float x, float y, float z)
__CUDALINT_FETCH(texCubemapLayered, float x, float y, float z, int layer)
__CUDALINT_FETCH(tex1DLod, float x, float level)
__CUDALINT_FETCH(tex2DLod, float x, float y, float level)
__CUDALINT_FETCH(tex3DLod, float x, float y, float z, float level)
__CUDALINT_FETCH(tex1DGrad, float x, float dx, float dy)
__CUDALINT_FETCH(tex2DGrad, float x, float y, float2 dx, float2 dy)
__CUDALINT_FETCH(tex3DGrad, float x, float y, float z, float4 dx, float4 dy)
#undef __CUDALINT_FETCH

#define __CUDALINT_SURFACE(name, ...)                                          \
  template <class T, int Type>                                                 \
  __device__ T name##read(surface<void, Type> surf, __VA_ARGS__,               \
                          cudaSurfaceBoundaryMode = cudaBoundaryModeTrap);     \
  template <class T, int Type>                                                 \
  __device__ void name##read(T *out, surface<void, Type> surf, __VA_ARGS__,    \
                             cudaSurfaceBoundaryMode = cudaBoundaryModeTrap);  \
  template <class T, int Type>                                                 \
  __device__ void name##write(T value, surface<void, Type> surf, __VA_ARGS__,  \
                              cudaSurfaceBoundaryMode = cudaBoundaryModeTrap);
__CUDALINT_SURFACE(surf1D, int x)
__CUDALINT_SURFACE(surf2D, int x, int y)
__CUDALINT_SURFACE(surf3D, int x, int y, int z)
__CUDALINT_SURFACE(surf1DLayered, int x, int layer)
__CUDALINT_SURFACE(surf2DLayered, int x, int y, int layer)
#undef __CUDALINT_SURFACE

#endif
#endif
