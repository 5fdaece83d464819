// Code on both sides of `#if __CUDA_ARCH__` is read.
// RUN: %exits 1 %lint --explain --sort=file --checks='-cuda-unchecked-*' %s 2>&1 | FileCheck %s --implicit-check-not=warning:

__global__ void device_side(float *a) {
#if __CUDA_ARCH__ >= 700
  // CHECK: :[[@LINE+1]]:{{.*}} warning:
  a[threadIdx.x * 1024] = 0;
#endif
}

// CHECK: :[[@LINE+2]]:{{.*}} warning:
// CHECK: note: {{.*}} 96x1x1
__global__ void launched_on_host_side(float *a) { a[threadIdx.x * 1024] = 0; }

#ifdef __CUDA_ARCH__
#else
void run(float *a) { launched_on_host_side<<<1, 96>>>(a); }
// CHECK: :[[@LINE+1]]:{{.*}} warning:
__global__ void host_side(float *a) { a[threadIdx.x * 1024] = 0; }
#endif

#ifdef FEATURE
__global__ void inactive(float *a) { a[threadIdx.x * 1024] = 0; }
#endif

// CHECK: 3 findings in 3 kernels (1 file). Skipped 1 kernel in inactive #if branches.
