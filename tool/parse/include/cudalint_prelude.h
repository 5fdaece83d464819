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
// Later toolkits than 13.0 define this in a part of math_functions.h that
// Clang's wrapper skips.
#include <features.h>
#if defined(__GLIBC__) && __GLIBC__ * 100 + __GLIBC_MINOR__ >= 242
#define _NV_RSQRT_SPECIFIER __THROW
#else
#define _NV_RSQRT_SPECIFIER
#endif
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
