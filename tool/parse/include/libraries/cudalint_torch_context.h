// ATen's handles and error checks.

#pragma once
#pragma GCC system_header

#include <cudalint_torch_streams.h>
#if __has_include(<cublas_v2.h>)
#include <cublas_v2.h>
#endif

struct cublasContext;

namespace at::cuda {
cudaDeviceProp *getCurrentDeviceProperties(), *getDeviceProperties(DeviceIndex);
cublasContext *getCurrentCUDABlasHandle();
Allocator *getCUDADeviceAllocator();
int warp_size();
bool is_available();
int64_t getNumGPUs();
template <class T> constexpr T ATenCeilDiv(T a, T b) { return ceil_div(a, b); }
template <class Status> void __check_library(Status);
} // namespace at::cuda

#define AT_CUDA_CHECK(status) C10_CUDA_CHECK(status)
#define TORCH_CUDABLAS_CHECK(status)                                           \
  do {                                                                         \
    ::at::cuda::__check_library(status);                                       \
  } while (0)
#define TORCH_CUDASPARSE_CHECK(status) TORCH_CUDABLAS_CHECK(status)
#define AT_CUDNN_CHECK(status) TORCH_CUDABLAS_CHECK(status)
#define AT_CUDA_DRIVER_CHECK(status) TORCH_CUDABLAS_CHECK(status)
