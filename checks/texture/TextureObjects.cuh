// What migrate-textures adds to a user's file: of these paragraphs, those that
// it needs. The handle is kept only in the device variable, so each device has
// its own, as it had its own binding.

// Destroys the texture object in `symbol` once no kernel can be reading it.
static cudaError_t unbindTextureObject(const cudaTextureObject_t &symbol) {
  const cudaTextureObject_t none = 0;
  cudaTextureObject_t object = none;
  cudaError_t status = cudaMemcpyFromSymbol(&object, symbol, sizeof object);
  if (status != cudaSuccess || object == none)
    return status;
  status = cudaDeviceSynchronize();
  if (status == cudaSuccess)
    status = cudaMemcpyToSymbol(symbol, &none, sizeof none);
  return status == cudaSuccess ? cudaDestroyTextureObject(object) : status;
}

// Replaces the texture object in `symbol`, for kernels in any stream.
static cudaError_t bindTextureObject(
    const cudaTextureObject_t &symbol, const cudaTextureDesc &sampling,
    const cudaResourceDesc &resource) {
  cudaTextureObject_t object = 0;
  cudaError_t status = unbindTextureObject(symbol);
  if (status == cudaSuccess)
    status = cudaCreateTextureObject(&object, &resource, &sampling, NULL);
  if (status == cudaSuccess)
    status = cudaMemcpyToSymbol(symbol, &object, sizeof object);
  return status == cudaSuccess ? cudaStreamSynchronize(0) : status;
}

static cudaError_t bindArrayTexture(
    const cudaTextureObject_t &symbol, const cudaTextureDesc &sampling,
    cudaArray_const_t array) {
  cudaResourceDesc resource = {};
  resource.resType = cudaResourceTypeArray;
  resource.res.array.array = const_cast<cudaArray_t>(array);
  return bindTextureObject(symbol, sampling, resource);
}

static cudaError_t bindMipmappedTexture(
    const cudaTextureObject_t &symbol, const cudaTextureDesc &sampling,
    cudaMipmappedArray_const_t array) {
  cudaResourceDesc resource = {};
  resource.resType = cudaResourceTypeMipmappedArray;
  resource.res.mipmap.mipmap = const_cast<cudaMipmappedArray_t>(array);
  return bindTextureObject(symbol, sampling, resource);
}

static cudaError_t bindLinearTexture(
    size_t *offset, const cudaTextureObject_t &symbol,
    const cudaTextureDesc &sampling, const void *data,
    const cudaChannelFormatDesc &format, size_t bytes) {
  if (offset)
    *offset = 0;
  cudaResourceDesc resource = {};
  resource.resType = cudaResourceTypeLinear;
  resource.res.linear.devPtr = const_cast<void *>(data);
  resource.res.linear.desc = format;
  resource.res.linear.sizeInBytes = bytes;
  return bindTextureObject(symbol, sampling, resource);
}

static cudaError_t bindPitchedTexture(
    size_t *offset, const cudaTextureObject_t &symbol,
    const cudaTextureDesc &sampling, const void *data,
    const cudaChannelFormatDesc &format, size_t width, size_t height,
    size_t pitch) {
  if (offset)
    *offset = 0;
  cudaResourceDesc resource = {};
  resource.resType = cudaResourceTypePitch2D;
  resource.res.pitch2D.devPtr = const_cast<void *>(data);
  resource.res.pitch2D.desc = format;
  resource.res.pitch2D.width = width;
  resource.res.pitch2D.height = height;
  resource.res.pitch2D.pitchInBytes = pitch;
  return bindTextureObject(symbol, sampling, resource);
}

// Replaces the surface object in `symbol` once no kernel can be using it.
static cudaError_t bindSurfaceObject(
    const cudaSurfaceObject_t &symbol, cudaArray_const_t array) {
  cudaResourceDesc resource = {};
  resource.resType = cudaResourceTypeArray;
  resource.res.array.array = const_cast<cudaArray_t>(array);
  cudaSurfaceObject_t old = 0, object = 0;
  cudaError_t status = cudaDeviceSynchronize();
  if (status == cudaSuccess)
    status = cudaMemcpyFromSymbol(&old, symbol, sizeof old);
  if (status == cudaSuccess)
    status = cudaCreateSurfaceObject(&object, &resource);
  if (status == cudaSuccess)
    status = cudaMemcpyToSymbol(symbol, &object, sizeof object);
  if (status == cudaSuccess && old != 0)
    status = cudaDestroySurfaceObject(old);
  return status == cudaSuccess ? cudaStreamSynchronize(0) : status;
}
