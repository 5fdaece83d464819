// Clang rejects these and nvcc does not, so the kernels are still analysed.
// RUN: %exits 1 %lint %s 2>&1 | FileCheck %s --implicit-check-not=recovered
// CHECK: 3 findings in 3 kernels (1 file).

__global__ void special_register(float *a) {
  unsigned lane;
  asm("mov.u32 %0, %laneid;" : "=r"(lane));
  a[threadIdx.x * 1024] = lane;
}

struct Barrier {
  int phase = 0;
  __device__ void wait();
};

__global__ void shared_constructor(float *a) {
  __shared__ Barrier first, second;
  first.wait();
  second.wait();
  a[threadIdx.x * 1024] = 0;
}

template <class T> __global__ void in_template(T *a) {
  __shared__ Barrier barrier;
  __shared__ struct { Barrier inner; T value; } dependent;
  barrier.wait();
  dependent.inner.wait();
  a[threadIdx.x * 1024] = dependent.value;
}
template __global__ void in_template(float *);

template <class T> struct View { __host__ __device__ View(T *); };
template <class T> __host__ View(T *) -> View<T>;
