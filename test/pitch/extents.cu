// RUN: %exits 1 %lint --checks='-*,cuda-pitch-*' %s | FileCheck %s --implicit-check-not=warning:

#include <vector>

void flatCopies(float *unknown, int w, int h) {
  float *a, *twin, *packed, fixed[30][100], *small;
  std::vector<float> host(w * h);
  size_t pitch, other;
  cudaMallocPitch(&a, &pitch, w * sizeof(float), h);
  // CHECK: :[[@LINE+1]]:3: warning: 'cudaMemcpy' runs past the end of 'host', whose rows are packed: its size counts the pitch of 'a' [cuda-pitch-mismatch]
  cudaMemcpy(a, host.data(), pitch * h, cudaMemcpyDefault);
  cudaMalloc(&packed, w * h * sizeof(float));
  // CHECK: :[[@LINE+1]]:3: warning: 'cudaMemset' runs past the end of 'packed'
  cudaMemset(packed, 0, h * pitch);
  cudaMallocPitch(&small, &other, 100 * sizeof(float), 30);
  // CHECK: :[[@LINE+1]]:3: warning: 'cudaMemcpy' runs past the end of 'fixed'
  cudaMemcpy(fixed, small, other * 30, cudaMemcpyDefault);

  // These have room for the padding, or may have.
  cudaMalloc(&twin, pitch * h);
  cudaMemcpy(twin, a, pitch * h, cudaMemcpyDefault);
  cudaMemcpy(malloc(pitch * h), a, pitch * h, cudaMemcpyDefault);
  cudaMemcpy(unknown, a, pitch * h, cudaMemcpyDefault);
}

void testsFirst(int w, int h) {
  float *a, *host = new float[w * h];
  size_t pitch;
  cudaMallocPitch(&a, &pitch, w * sizeof(float), h);
  if (pitch == w * sizeof(float))
    cudaMemcpy(a, host, pitch * h, cudaMemcpyDefault);
}

#define AT(a, pitch, y, x) ((T *)((char *)(a) + (y) * (pitch)))[x]
template <typename T> __global__ void clear(T *a, size_t pitch, int w, int h) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  // CHECK: :[[@LINE+1]]:{{.*}} warning: width and height are exchanged between the allocation of 'a' and this access [cuda-pitch-mismatch]
  if (x < w && y < h) AT(a, pitch, y, x) = 0;
}
template <typename T> __global__ void transpose(T *to, size_t toPitch, T *from, size_t fromPitch, int w, int h) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < w && y < h) AT(to, toPitch, x, y) = AT(from, fromPitch, y, x);
}
template <typename T> __global__ void mirror(T *a, size_t pitch, int w, int h) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < w && y < h) AT(a, pitch, x, y) = AT(a, pitch, y, x);
}

void exchanged(float *host, int rows, int columns) {
  float *a;
  size_t pitch;
  cudaMallocPitch(&a, &pitch, rows * sizeof(float), columns);
  // CHECK: :[[@LINE+1]]:3: warning: width and height are exchanged between the allocation of 'a' and this call
  cudaMemset2D(a, pitch, 0, columns * sizeof(float), rows);
  clear<<<dim3(9, 9), dim3(32, 8)>>>(a, pitch, columns, rows);

  cudaArray_t array;
  cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  cudaMallocArray(&array, &format, rows, columns);
  // CHECK: :[[@LINE+1]]:3: warning: width and height are exchanged between the allocation of the array and this call
  cudaMemcpy2DToArray(array, 0, 0, host, columns * 4, columns * 4, rows, cudaMemcpyDefault);
  cudaMemcpy2DToArray(array, 0, 0, host, rows * 4, rows * 4, columns, cudaMemcpyDefault);
}

void upright(int w, int h) {
  float *a, *turned, *square;
  size_t pitch, turnedPitch, squarePitch;
  cudaMallocPitch(&a, &pitch, w * sizeof(float), h);
  cudaMallocPitch(&turned, &turnedPitch, h * sizeof(float), w);
  transpose<<<dim3(9, 9), dim3(32, 8)>>>(turned, turnedPitch, a, pitch, w, h);
  mirror<<<dim3(9, 9), dim3(32, 8)>>>(a, pitch, w, h);
  cudaMemset2D(turned, turnedPitch, 0, h * sizeof(float), w);
  cudaMallocPitch(&square, &squarePitch, w * sizeof(float), w);
  cudaMemset2D(square, squarePitch, 0, w * sizeof(float), w);
}

void onlyIfSquare(int w, int h) {
  if (w != h) return;
  float *a;
  size_t pitch;
  cudaMallocPitch(&a, &pitch, w * sizeof(float), h);
  cudaMemset2D(a, pitch, 0, h * sizeof(float), w);
}
