// Correct code that comes close to a pitch bug.
// RUN: %lint --checks='-*,cuda-pitch-*' %s | count 0

void tileAsWideAsAQuarterRow(float *tile) {
  const int w = 256, h = 256, rowBytes = 64 * 4;
  float *a;
  size_t pitch;
  cudaMallocPitch(&a, &pitch, w * sizeof(float), h);
  cudaMemcpy2D(tile, rowBytes, a, pitch, rowBytes, 64, cudaMemcpyDefault);
  cudaMemcpy2D(tile, 64 * 4, a, pitch, 64 * 4, h, cudaMemcpyDefault);
}

void bytes(unsigned char *grey, int w, int h) {
  uchar4 *wide;
  unsigned char *planes;
  size_t pitch, other;
  cudaMallocPitch(&wide, &pitch, w * sizeof(uchar4), h);
  cudaMemcpy2D(wide, pitch, grey, w, w, h, cudaMemcpyDefault);
  cudaMallocPitch(&planes, &other, w, h * sizeof(float));
  cudaMemset2D(planes, other, 0, w, h * sizeof(float));
}

void fastPath(float *host, int w, int h) {
  float *a;
  size_t pitch;
  cudaMallocPitch(&a, &pitch, w * sizeof(float), h);
  if (pitch == w * sizeof(float))
    cudaMemcpy(host, a, w * h * sizeof(float), cudaMemcpyDefault);
  else
    cudaMemcpy2D(host, w * sizeof(float), a, pitch, w * sizeof(float), h, cudaMemcpyDefault);
}

__global__ void either(float *a, size_t pitch, int w) {
  if (pitch == w * sizeof(float)) a[blockIdx.y * w + threadIdx.x] = 0;
  else ((float *)((char *)a + blockIdx.y * pitch))[threadIdx.x] = 0;
}
__global__ void points(float3 *a, size_t stride) { a[blockIdx.y * stride].x = 0; }
void tested(int w, int h) {
  float *a;
  float3 *b;
  size_t pitch, other;
  cudaMallocPitch(&a, &pitch, w * sizeof(float), h);
  either<<<dim3(1, h), w>>>(a, pitch, w);
  cudaMallocPitch(&b, &other, w * sizeof(float3), h);
  if (other % sizeof(float3)) return;
  points<<<dim3(1, h), 1>>>(b, other / sizeof(float3));
}

__global__ void flat(float *a, int w) { a[blockIdx.y * w + threadIdx.x] *= 2; }
void reused(float *host, int w, int h) {
  float *a;
  size_t pitch;
  cudaMallocPitch(&a, &pitch, w * sizeof(float), h);
  cudaMemset2D(a, pitch, 0, w * sizeof(float), h);
  cudaMemcpy(a, host, w * h * sizeof(float), cudaMemcpyDefault);
  flat<<<dim3(1, h), w>>>(a, w);
  cudaMemcpy(host, a, w * h * sizeof(float), cudaMemcpyDefault);
}

struct Image { float *data; size_t pitch; };
void allocatePair(Image &a, Image &b, int w, int h, int steps) {
  cudaMallocPitch(&a.data, &a.pitch, w * sizeof(float), h);
  cudaMallocPitch(&b.data, &b.pitch, w * sizeof(float), h);
  cudaMemset2D(a.data, a.pitch, 0, w * sizeof(float), h);
  for (int i = 0; i < steps; ++i) {
    const Image held = a;
    a = b;
    b = held;
  }
}
void testedAfterSwaps(float *host, int w, int h, int steps) {
  Image a, b;
  allocatePair(a, b, w, h, steps);
  if (a.pitch == w * sizeof(float))
    cudaMemcpy(host, a.data, w * h * sizeof(float), cudaMemcpyDefault);
}
void testedInElementsAfterAChoice(float *host, int w, int h, bool odd) {
  Image a, b;
  allocatePair(a, b, w, h, 0);
  const Image last = odd ? a : b;
  if (last.pitch / sizeof(float) == w)
    cudaMemcpy(host, last.data, w * h * sizeof(float), cudaMemcpyDefault);
}
void testedByTheKernelAfterSwaps(int w, int h, int steps) {
  Image a, b;
  allocatePair(a, b, w, h, steps);
  either<<<dim3(1, h), w>>>(a.data, a.pitch, w);
}

void slicesInElements(int w) {
  const size_t h = 20;
  short *a;
  size_t pitch;
  cudaMallocPitch(&a, &pitch, w * sizeof(short), h * 3);
  for (size_t z = 0; z < 3; ++z) {
    cudaMemset(a + z * pitch / sizeof(short) * h, 0, pitch);
    cudaMemset(a + z * pitch * h / sizeof(short), 0, pitch);
  }
}

__global__ void byWidth(float *a, int w) { a[blockIdx.y * w + threadIdx.x] = 0; }
void flatStorage(float *host, int w, int h) {
  float *a;
  size_t unused;
  cudaMallocPitch(&a, &unused, w, h * sizeof(float));
  cudaMemcpy(a, host, w * h * sizeof(float), cudaMemcpyDefault);
  byWidth<<<dim3(1, h), w>>>(a, w);
}
