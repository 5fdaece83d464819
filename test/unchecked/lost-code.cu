// An error costs only the facts that depend on it.
// RUN: %exits 2 %lint --checks='-*,cuda-unchecked-*' %s 2> %t.err | FileCheck %s --implicit-check-not=warning: --implicit-check-not=fix:
// RUN: FileCheck %s --check-prefix=GAP --implicit-check-not='not analysed:' < %t.err

#include <absent/logging.h>

__global__ void fill(float *p, int n) { p[threadIdx.x] = n; }
void use(cudaError_t);

void logs(float **p, int n) {
  LOG(INFO) << "allocating " << n;
  // CHECK: :[[@LINE+1]]:3: warning: the status of 'cudaMalloc' is dropped
  cudaMalloc(p, n);
  LOG_INFO("%d bytes", n);
  // CHECK: :[[@LINE+1]]:3: warning: nothing tests whether the launch of 'fill'
  fill<<<1, 32>>>(*p, n);
  spdlog::info("launched");
  VLOG(1) << n;
#ifdef ELSEWHERE
  cudaMemset(*p, 0, n);
#endif
}

Result unknownTypes(const lib::Image &image, float **p) {
  int n = image.rows;
  // CHECK: :[[@LINE+1]]:3: warning: the status of 'cudaMalloc' is dropped
  cudaMalloc(p, n);
  return lib::ok(image);
}

template <class T> void generic(T **p) {
  // CHECK: :[[@LINE+1]]:3: warning: the status of 'cudaMalloc' is dropped
  cudaMalloc(p, 4);
  cudaError_t status = cudaMemset(*p, 0, 4);
  do { lib::note(1, status); } while (0);
}
template void generic(float **);
template void generic(int **);

void otherVariable(float **p, int n) {
  // CHECK: :[[@LINE+1]]:{{.*}} warning: the status of 'cudaMalloc' in 'status' is never read
  cudaError_t status = cudaMalloc(p, n);
  LOG(INFO) << n;
}

#define TRY(call)                                                              \
  do {                                                                         \
    cudaError_t e = (call);                                                    \
    if (e != cudaSuccess)                                                      \
      lib::fatal("%s", cudaGetErrorString(e));                                 \
  } while (0)

void checker(cudaError_t status) {
  if (status != cudaSuccess)
    throw lib::Error(1);
}

lib::Status mentioned(float **p, int n) {
  cudaError_t a = cudaMalloc(p, n);
  LOG_IF(FATAL, a != cudaSuccess) << "no memory";
  cudaError_t b = cudaMalloc(p, n);
  if (n) {
    lib::report(b);
  }
  TRY(cudaMalloc(p, n));
  checker(cudaMalloc(p, n));
  cudaError_t c = cudaMalloc(p, n);
  auto later = [&] { lib::note(1, c); };
  cudaError_t d = cudaMalloc(p, n);
  switch (n) {
  case lib::Wide:
    use(d);
  }
  cudaError_t e = cudaMalloc(p, n);
  return lib::wrap(e, 1);
}

void mayNotReturn(float **p, int n) {
  cudaError_t status = cudaMalloc(p, n);
  if (n < 0) {
    LOG(FATAL) << "negative";
    return;
  }
  use(status);
}

int mayReturn(float **p) {
  cudaError_t status = cudaMalloc(p, 4);
  if (quick)
    return unknown;
  use(status);
  // CHECK: :[[@LINE+1]]:3: warning: the status of 'cudaMemset' is dropped
  cudaMemset(*p, 0, 4);
  return 0;
}

#define RETRY(call) if ((call) != cudaSuccess) { lib::makeRoom(1, p); use(call); }
void retries(float **p) { RETRY(cudaMalloc(p, 4)); }

void byLibrary(float *p) {
  fill<<<1, 32>>>(p, 1);
  thrust::sort(p, p + 32);
}
void called(float *p) {
  cudaMemset(p, 0, 4);
  fill<<<1, 32>>>(p, 1);
  CHECK_LAUNCH();
}
void named(float *p) {
  fill<<<1, 32>>>(p, 1);
  POST_KERNEL;
}
void qualified(float *p, cudaStream_t stream) {
  fill<<<1, 32, 0, stream>>>(p, 1);
  lib::settle(stream, "fill", __LINE__);
}
void tested(float *p) {
  fill<<<1, 32>>>(p, 1);
  RETURN_IF_FAILED(lib::lastError());
}
#define LAUNCH(p) do { fill<<<1, 32>>>(p, 1); lib::settle(); } while (0)
void inMacro(float *p) { LAUNCH(p); }

void settle(const char *) { use(cudaGetLastError()); }
void knownCallee(float *p) {
  fill<<<1, 32>>>(p, 1);
  settle(lib::name());
}

static void wrapper(float *p, int n) { fill<<<1, 32>>>(p, n); }
void lostCaller(float *p) { wrapper(p, image.rows); }

void finish(int) {}
void namesake(float *p) {
  fill<<<1, 32>>>(p, 1);
  lib::finish(1);
}

void tooEarly(float *p) {
  CHECK_LAUNCH();
  // CHECK: :[[@LINE+1]]:3: warning: nothing tests whether the launch of 'fill'
  fill<<<1, 32>>>(p, 1);
}

// GAP: :[[@LINE+1]]:6: function 'unknownChecker' not analysed: error on line
void unknownChecker(float **p) {
  SAFE(cudaMalloc(p, 4));
  // CHECK: :[[@LINE+1]]:3: warning: the status of 'cudaMemset' is dropped
  cudaMemset(*p, 0, 4);
}

// GAP: :[[@LINE+1]]:6: function 'lostCopy' not analysed: error on line
void lostCopy(float *p) { cudaMemcpy(p, image.data, 4, cudaMemcpyDefault); }

// GAP: :[[@LINE+1]]:6: function 'lostLaunch' not analysed: error on line
void lostLaunch(float *p) { fill<<<1, 32>>>(p, image.rows); }

// GAP: :[[@LINE+1]]:6: function 'lostFetch' not analysed: error on line
void lostFetch(float *p) {
  fill<<<1, 32>>>(p, 1);
  lib::require(1, cudaGetLastError());
}

// GAP: :[[@LINE+1]]:6: function 'inArguments' not analysed: error on line
void inArguments() { GUARDED(cudaSetDevice(0); cudaSetDevice(1); cudaSetDevice(2)); }

struct Holder {
  lib::Image image;
  float *p;
  // Clang reports no error here.
  // GAP: :[[@LINE+1]]:8: function 'Holder::upload' not analysed: it uses 'image', which has errors
  void upload() { cudaMemcpy(p, image.data, 4, cudaMemcpyDefault); }
};
