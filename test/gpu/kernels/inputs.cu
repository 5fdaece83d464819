#include <cassert>
#include <cuda_fp16.h>

#define THREAD int(blockIdx.x * blockDim.x + threadIdx.x)

namespace {
__constant__ float weights[8];
}

namespace filters {
template <typename T> static __global__ void blur(const T *in, T *out, int n) {
  if (THREAD < n)
    out[THREAD] = in[THREAD - 3] * weights[0] + in[THREAD + 3] * weights[7];
}
} // namespace filters

extern "C" __global__ void scatter(const int *to, const half *in, half *out,
                                   int n) {
  if (THREAD < n)
    out[to[THREAD]] = in[THREAD];
}

extern "C" __global__ void segments(const int *starts, const float *values,
                                    float *sums, int n) {
  if (THREAD >= n)
    return;
  float sum = 0;
  for (int k = starts[THREAD]; k < starts[THREAD + 1]; ++k)
    sum += values[k];
  sums[THREAD] = sum;
}

struct View {
  int n;
  float *data;
};

extern "C" __global__ void reverse(View view) {
  extern __shared__ float staged[];
  staged[threadIdx.x] = THREAD < view.n ? view.data[THREAD] : 0;
  __syncthreads();
  if (THREAD < view.n)
    view.data[THREAD] = staged[blockDim.x - 1 - threadIdx.x];
}

extern "C" __global__ void total(const float *in, float *sums, int n) {
  if (THREAD < n)
    atomicAdd(&sums[THREAD / 4096], in[THREAD]);
}

extern "C" __global__ void tiled(const float *in, float *out, int n) {
  assert(n % 32 == 0);
  if (THREAD < n)
    out[THREAD] = in[THREAD];
}
