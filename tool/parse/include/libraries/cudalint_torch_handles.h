// ATen's handles.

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
bool is_available(), check_device(TensorList);
int64_t getNumGPUs();
template <class T> constexpr T ATenCeilDiv(T a, T b) { return ceil_div(a, b); }
template <class Status> void __check_library(Status);
} // namespace at::cuda
