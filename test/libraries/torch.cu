// A PyTorch extension is read with no flags and no PyTorch.
// RUN: %exits 1 %lint --sort=file %s 2>&1 | FileCheck %s --implicit-check-not=warning: --implicit-check-not=recovered

#include <ATen/cuda/CUDAContext.h>
#include <c10/cuda/CUDAGuard.h>
#include <torch/extension.h>

template <class T, int N>
using View = torch::PackedTensorAccessor32<T, N, torch::RestrictPtrTraits>;

template <class T> __global__ void rowSums(View<T, 2> in, T *sums) {
  const int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= in.size(0))
    return;
  T sum = 0;
  for (int k = 0; k < in.size(1); ++k)
    // CHECK: :[[@LINE+1]]:{{.*}} warning: each warp reads 32 sectors of 'in' where 4 would do: neighbouring threads are 'in.size(1)' floats apart
    sum += in[row][k] > sum && sum < 2 ? 1.0f : 0.0f;
  sums[row] = sum;
}

torch::Tensor sumRows(torch::Tensor in) {
  TORCH_CHECK(in.is_cuda(), "not on a GPU");
  const at::cuda::CUDAGuard guard(in.device());
  auto sums = torch::empty({in.size(0)}, in.options());
  const dim3 block(96);
  AT_DISPATCH_FLOATING_TYPES_AND_HALF(in.scalar_type(), "sumRows", [&] {
    // CHECK: :[[@LINE+1]]:{{.*}} note: 'rowSums<float>' is launched here with blocks of 96x1x1 threads
    rowSums<scalar_t><<<in.size(0), block, 0, at::cuda::getCurrentCUDAStream()>>>(
        in.packed_accessor32<scalar_t, 2, torch::RestrictPtrTraits>(), sums.data_ptr<scalar_t>());
  });
  // CHECK: note: 'in' is taken to be contiguous
  C10_CUDA_KERNEL_LAUNCH_CHECK();
  LOG(INFO) << "summed";
  return sums;
}

// The same kernel is right for a transposed tensor.
__global__ void columnSums(View<float, 2> in, float *sums) {
  for (int k = 0; k < in.size(1); ++k)
    sums[threadIdx.x] += in[threadIdx.x][k];
}
void sumColumns(torch::Tensor in, torch::Tensor sums) {
  auto turned = in.t();
  columnSums<<<1, 128>>>(turned.packed_accessor32<float, 2, torch::RestrictPtrTraits>(), sums.data_ptr<float>());
  AT_CUDA_CHECK(cudaGetLastError());
}

// Constant subscripts show how long the last axis is at least.
__global__ void heights(View<float, 2> points, float *out) {
  // CHECK: :[[@LINE+1]]:{{.*}} warning: each warp reads 12 sectors of 'points' where 4 would do
  out[threadIdx.x] = points[threadIdx.x][2];
}
void measureHeights(torch::Tensor points, torch::Tensor out) {
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} [cuda-unchecked-launch]
  heights<<<1, 128>>>(points.packed_accessor32<float, 2, torch::RestrictPtrTraits>(), out.data_ptr<float>());
  C10_CUDA_CHECK(cudaDeviceSynchronize());
}

PYBIND11_MODULE(TORCH_EXTENSION_NAME, m) { m.def("sum_rows", &sumRows, "Sums each row"); }
