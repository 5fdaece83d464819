// c10's streams, guards and error checks.

#pragma once
#pragma GCC system_header

#include <cuda.h>
#include <cudalint_torch.h>
// The real headers bring it through Thrust's complex numbers.
#if defined(__CUDACC__) && __has_include(<cuda/__cmath/ceil_div.h>)
#include <cuda/__cmath/ceil_div.h>
#endif

namespace c10::cuda {

void __check(cudaError_t), __warn(cudaError_t);

struct CUDAStream {
  operator cudaStream_t() const;
  cudaStream_t stream() const;
  Device device() const;
  DeviceIndex device_index() const;
  void synchronize() const;
  int64_t id_;
};
CUDAStream getCurrentCUDAStream(DeviceIndex = -1),
    getDefaultCUDAStream(DeviceIndex = -1);
CUDAStream getStreamFromPool(bool isUrgent = false, DeviceIndex = -1);
CUDAStream getStreamFromExternal(cudaStream_t, DeviceIndex);
void setCurrentCUDAStream(CUDAStream), set_device(DeviceIndex),
    device_synchronize();
DeviceIndex device_count(), current_device();
int MaybeSetDevice(DeviceIndex);

__CUDALINT_GUARD(CUDAGuard)
__CUDALINT_GUARD(OptionalCUDAGuard)
__CUDALINT_GUARD(CUDAStreamGuard)

namespace CUDACachingAllocator {
Allocator *get();
void *raw_alloc(size_t);
void raw_delete(void *), emptyCache();
} // namespace CUDACachingAllocator

} // namespace c10::cuda

namespace at::cuda {
using namespace c10::cuda;
}

#define C10_CUDA_CHECK(status)                                                 \
  do {                                                                         \
    ::c10::cuda::__check(status);                                              \
  } while (0)
#define C10_CUDA_CHECK_WARN(status)                                            \
  do {                                                                         \
    ::c10::cuda::__warn(status);                                               \
  } while (0)
#define C10_CUDA_KERNEL_LAUNCH_CHECK() C10_CUDA_CHECK(cudaGetLastError())
#define C10_CUDA_ERROR_HANDLED(status) status
#define C10_CUDA_IGNORE_ERROR(status) (void)(status)
#define C10_CUDA_CLEAR_ERROR() (void)cudaGetLastError()
