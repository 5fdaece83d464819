#include <ATen/cuda/CUDAContext.h>
#include <torch/extension.h>

template <class T>
__global__ void scale(torch::PackedTensorAccessor32<T, 2, torch::RestrictPtrTraits> m, T by) {
  const int row = blockIdx.x * blockDim.x + threadIdx.x;
  const int column = blockIdx.y * blockDim.y + threadIdx.y;
  if (row < m.size(0) && column < m.size(1))
    m[row][column] *= by;
}

void scaleInPlace(torch::Tensor m, double by) {
  const dim3 block(32, 32);
  const dim3 grid((m.size(0) + 31) / 32, (m.size(1) + 31) / 32);
  AT_DISPATCH_FLOATING_TYPES(m.scalar_type(), "scale", [&] {
    scale<scalar_t><<<grid, block, 0, at::cuda::getCurrentCUDAStream()>>>(
        m.packed_accessor32<scalar_t, 2, torch::RestrictPtrTraits>(), by);
  });
  C10_CUDA_KERNEL_LAUNCH_CHECK();
}
