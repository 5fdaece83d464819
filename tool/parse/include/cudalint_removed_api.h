// What CUDA 13 removed or gave other parameters.

#if __CUDALINT_CUDA_VERSION >= 13000

#ifdef __cplusplus
extern "C" {
#endif
cudaError_t cudaThreadSynchronize(void);
cudaError_t cudaThreadExit(void);
cudaError_t cudaThreadSetLimit(enum cudaLimit limit, size_t value);
cudaError_t cudaThreadGetLimit(size_t *value, enum cudaLimit limit);
cudaError_t cudaThreadSetCacheConfig(enum cudaFuncCache config);
cudaError_t cudaThreadGetCacheConfig(enum cudaFuncCache *config);
cudaError_t cudaSetDoubleForDevice(double *value);
cudaError_t cudaSetDoubleForHost(double *value);
#ifdef __cplusplus
}

cudaError_t cudaMemAdvise(const void *devPtr, size_t count,
                          cudaMemoryAdvise advice, int device);
cudaError_t cudaMemPrefetchAsync(const void *devPtr, size_t count,
                                 int dstDevice, cudaStream_t stream = 0);

// CUB's functors. A program's own, in that namespace, hide these.
namespace __cudalint_cub {
struct Max {
  template <class T> __host__ __device__ T operator()(T a, T b) const;
};
struct Min {
  template <class T> __host__ __device__ T operator()(T a, T b) const;
};
struct Sum {
  template <class T> __host__ __device__ T operator()(T a, T b) const;
};
} // namespace __cudalint_cub
namespace cub {
using namespace __cudalint_cub;
}
#endif

#ifdef __CUDA__
CUresult cuCtxCreate(CUcontext *context, unsigned flags, CUdevice device);
#endif

#endif
