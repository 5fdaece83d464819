// Included before every file, in place of nvcc's implicit headers.

#pragma clang system_header

#if __CUDALINT_CUDA_VERSION >= 13000
// Declares the members that CUDA 13 took out of cudaDeviceProp.
#define canMapHostMemory                                                       \
  canMapHostMemory, clockRate, memoryClockRate, deviceOverlap,                 \
      kernelExecTimeoutEnabled, computeMode, maxTexture1DLinear,               \
      singleToDoublePrecisionPerfRatio, cooperativeMultiDeviceLaunch
#endif

#ifdef __CUDA__
#include <__clang_cuda_runtime_wrapper.h>
#else
#include <cuda_runtime.h>
#endif
#undef canMapHostMemory

#include <cudalint_removed_api.h>
#include <cudalint_texture_references.h>
#ifdef __CUDA__
#include <cudalint_nvcc_builtins.h>
#endif
