// ATen's error checks.

#pragma once
#pragma GCC system_header

#include <cudalint_torch_handles.h>

#define AT_CUDA_CHECK(status) C10_CUDA_CHECK(status)
#define TORCH_CUDABLAS_CHECK(status)                                           \
  do {                                                                         \
    ::at::cuda::__check_library(status);                                       \
  } while (0)
#define TORCH_CUDASPARSE_CHECK(status) TORCH_CUDABLAS_CHECK(status)
#define AT_CUDNN_CHECK(status) TORCH_CUDABLAS_CHECK(status)
#define AT_CUDA_DRIVER_CHECK(status) TORCH_CUDABLAS_CHECK(status)
