// RUN: %exits 1 %lint --sort=file %s 2>&1 | FileCheck %s --implicit-check-not=warning: --implicit-check-not=analysed

#include <thrust/device_vector.h>
#include <thrust/for_each.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/transform.h>

void rows(const float *matrix, float *sums, int height, int width) {
  thrust::counting_iterator<int> first(0);
  thrust::for_each(first, first + height, [=] __device__(int row) {
    for (int k = 0; k < width; ++k)
      // CHECK: :[[@LINE+1]]:{{.*}} warning: each warp reads 32 sectors of 'matrix' where 4 would do: neighbouring threads are 'width' floats apart
      sums[row] += matrix[row * width + k];
  });
  thrust::for_each(first, first + width, [=] __device__(int column) {
    for (int k = 0; k < height; ++k)
      sums[column] += matrix[k * width + column];
  });
}

// Only the algorithm calls it, and the algorithm is not instantiated.
template <class T> struct EveryFifth {
  const T *from;
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} of 'from' {{.*}} 5 doubles apart
  __device__ T operator()(int i) const { return from[5 * i]; }
};
void pick(const double *from, thrust::device_vector<double> &to) {
  thrust::counting_iterator<int> first(0);
  thrust::transform(first, first + to.size(), to.begin(), EveryFifth<double>{from});
}

struct Body {
  float position[3], mass;
};
void weigh(thrust::device_vector<Body> &bodies) {
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} a whole 'Body' (16 bytes) apart
  thrust::for_each(bodies.begin(), bodies.end(), [] __device__(Body &b) { b.mass = 1; });
}

// On the host, no warp runs it.
void onHost(float *a, int n) {
  thrust::counting_iterator<int> first(0);
  thrust::for_each(thrust::seq, first, first + n, [=] __host__ __device__(int i) { a[64 * i] = 0; });
}

__global__ void fill(float *a) { a[threadIdx.x] = 1; }
cudaError_t erased(thrust::device_vector<float> &values, float *host) {
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} [cuda-unchecked-launch]
  fill<<<1, 32>>>(thrust::raw_pointer_cast(values.data()));
  thrust::copy(values.begin(), values.end(), host);
  return cudaGetLastError();
}
