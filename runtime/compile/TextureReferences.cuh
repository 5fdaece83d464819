// Included ahead of a unit that declares texture references, which CUDA 12
// removed, so that its other kernels can be verified. A fetch ends the kernel.

#if CUDART_VERSION >= 12000
struct textureReference {
  int normalized, sRGB;
  cudaTextureFilterMode filterMode;
  cudaTextureAddressMode addressMode[3];
  cudaChannelFormatDesc channelDesc;
};
template <typename T, int = 1, cudaTextureReadMode = cudaReadModeElementType>
struct cudalintTexture : textureReference {};

template <typename T, cudaTextureReadMode> struct cudalintTexel { typedef T Type; };
template <typename T> struct cudalintTexel<T, cudaReadModeNormalizedFloat> {
  template <typename U> static auto of(U *u, int) -> decltype(u->w, float4());
  template <typename U> static auto of(U *u, long) -> decltype(u->y, float2());
  static float of(...);
  typedef decltype(of((T *)0, 0)) Type;
};

#define CUDALINT_FETCH(name)                                                   \
  template <typename T, int Shape, cudaTextureReadMode Mode, typename... Ts>   \
  __device__ typename cudalintTexel<T, Mode>::Type name(                       \
      cudalintTexture<T, Shape, Mode>, Ts...) {                                \
    __trap();                                                                  \
    return {};                                                                 \
  }
CUDALINT_FETCH(tex1Dfetch)
CUDALINT_FETCH(tex1D)
CUDALINT_FETCH(tex2D)
CUDALINT_FETCH(tex3D)
CUDALINT_FETCH(tex1DLayered)
CUDALINT_FETCH(tex2DLayered)
CUDALINT_FETCH(texCubemap)
CUDALINT_FETCH(tex2Dgather)

template <typename... Ts> cudaError_t cudaBindTexture(const Ts &...);
template <typename... Ts> cudaError_t cudaBindTexture2D(const Ts &...);
template <typename... Ts> cudaError_t cudaBindTextureToArray(const Ts &...);
template <typename... Ts> cudaError_t cudaUnbindTexture(const Ts &...);
#define CUDALINT_TEXTURE __device__ cudalintTexture
#else
#define CUDALINT_TEXTURE texture
#endif
