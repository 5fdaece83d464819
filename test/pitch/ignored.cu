// RUN: %exits 1 %lint --checks='-*,cuda-pitch-*' %s | FileCheck %s --implicit-check-not=warning:

#include <cuda.h>

#define AT(x, y) image[(y) * width + (x)]
template <typename T> __global__ void invert(T *image, int width) {
  // CHECK: :[[@LINE+1]]:3: warning: rows of 'image' are stepped through by their width, but they are a pitch apart [cuda-pitch-ignored]
  AT(threadIdx.x, blockIdx.y) = 0;
}
void packedRows(int w, int h) {
  float *image;
  size_t pitch;
  // CHECK: :[[@LINE+1]]:3: note: 'image' is allocated here, with padded rows of 'w * sizeof(float)' bytes
  cudaMallocPitch(&image, &pitch, w * sizeof(float), h);
  // CHECK: :[[@LINE+1]]:23: note: its pitch is used here
  cudaMemset2D(image, pitch, 0, w * sizeof(float), h);
  // CHECK: :[[@LINE+1]]:3: note: 'invert<float>' is launched on it here
  invert<<<dim3(1, h), w>>>(image, w);
}

__global__ void oneIndex(float *cells, int count) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  // CHECK: :[[@LINE+1]]:{{.*}} warning: rows of 'cells_' are stepped
  if (i < count) cells[i] = 0;
}
__global__ void walksDown(float *cells, int w, int h) {
  float *p = cells + threadIdx.x;
  // CHECK: :[[@LINE+1]]:{{.*}} warning: rows of 'cells_' are stepped
  for (int y = 0; y < h; ++y, p += w) *p = 0;
}

// No caller is in view: the methods meet in the object.
class Grid {
public:
  void resize(int w, int h) {
    if (cells_) return;
    w_ = w;
    h_ = h;
    cudaMallocPitch(&cells_, &pitch_, w * sizeof(float), h);
  }
  void load(const float *host) {
    cudaMemcpy2D(cells_, pitch_, host, w_ * sizeof(float), w_ * sizeof(float), h_, cudaMemcpyDefault);
  }
  void clear() {
    // CHECK: :[[@LINE+1]]:5: warning: 'cudaMemset' treats the rows of 'cells_' as packed
    cudaMemset(cells_, 0, w_ * h_ * sizeof(float));
    oneIndex<<<w_, h_>>>(cells_, w_ * h_);
    walksDown<<<1, w_>>>(cells_, w_, h_);
  }

private:
  float *cells_;
  size_t pitch_;
  int w_, h_;
};

__global__ void slices(cudaPitchedPtr volume, int rows) {
  char *row = (char *)volume.ptr + (blockIdx.z * rows + blockIdx.y) * volume.pitch;
  // CHECK: :[[@LINE+1]]:{{.*}} warning: slices of 'volume' are taken to have 'nx' rows, but were allocated with 'ny'
  row[threadIdx.x] = 0;
}
void wrongSlices(int nx, int ny, int nz) {
  cudaPitchedPtr volume;
  cudaMalloc3D(&volume, make_cudaExtent(nx, ny, nz));
  slices<<<dim3(1, ny, nz), nx>>>(volume, ny);
  slices<<<dim3(1, ny, nz), nx>>>(volume, nx);
}

void driver(void *host, size_t bytes, size_t rows) {
  CUdeviceptr buffer;
  size_t pitch;
  cuMemAllocPitch(&buffer, &pitch, bytes, rows, 4);
  cuMemsetD2D8(buffer, pitch, 0, bytes, rows);
  // CHECK: :[[@LINE+1]]:3: warning: 'cuMemcpyDtoH' treats the rows of 'buffer' as packed
  cuMemcpyDtoH(host, buffer, bytes * rows);
}

// Correct: flat for every user, one row at a time, and the padded whole.
__global__ void flat(float *a, int w) { a[blockIdx.y * w + threadIdx.x] = 0; }
__global__ void whole(float *a, size_t count) {
  size_t i = blockIdx.x * 250 + threadIdx.x;
  if (i < count) a[i] = 0;
}
void correct(float *host, int h) {
  float *scratch, *image;
  size_t unused, pitch;
  cudaMallocPitch(&scratch, &unused, 1000, h);
  flat<<<dim3(1, h), 250>>>(scratch, 250);
  cudaMemcpy(host, scratch, 1000 * h, cudaMemcpyDefault);
  cudaMallocPitch(&image, &pitch, 1000, h);
  for (int y = 0; y < h; ++y)
    cudaMemcpy((char *)image + y * pitch, host + y * 250, 1000, cudaMemcpyDefault);
  cudaMemset(image, 0, pitch * h);
  whole<<<h, 250>>>(image, pitch * h / sizeof(float));
}

#include <vector>
void intoVector(int w, int h) {
  std::vector<short> host(w * h);
  short *a;
  size_t pitch;
  cudaMallocPitch(&a, &pitch, w * sizeof(short), h);
  cudaMemset2D(a, pitch, 0, w * sizeof(short), h);
  host[0] = 1;
  // CHECK: :[[@LINE+1]]:3: warning: 'cudaMemcpy' treats the rows of 'a' as packed
  cudaMemcpy(host.data(), a, host.size() * sizeof(short), cudaMemcpyDefault);
}
