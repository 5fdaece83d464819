// An index that counts back from the next row's start would land in the padding.
// RUN: %exits 1 %lint --sort=file --explain --checks='-*,cuda-pitch-*' %s | FileCheck %s

static __global__ void rotate(const float *p, float *out, int w, int h) {
  int x = threadIdx.x, y = blockIdx.y;
  // CHECK: :[[@LINE+2]]:{{.*}} warning:
  // CHECK: no fix 'pitch-rows': an index counts back from the end of a row
  out[x] = p[y * w + x] + p[w * h - 1 - (y * w + x)];
}
static __global__ void last(float *p, int w) {
  int x = threadIdx.x, y = blockIdx.y;
  // CHECK: :[[@LINE+2]]:{{.*}} warning:
  // CHECK: no fix 'pitch-rows': an index counts back from the end of a row
  p[y * w + x] = p[(y + 1) * w - 1];
}
static __global__ void border(float *p, int w, int r) {
  int x = threadIdx.x, y = blockIdx.y;
  if (x < r)
    // CHECK: :[[@LINE+2]]:{{.*}} warning:
    // CHECK: no fix 'pitch-rows': an index counts back from the end of a row
    p[y * w + w - r + x] = p[y * w + x];
}
static __global__ void stencil(float *p, int w) {
  int x = threadIdx.x, y = blockIdx.y;
  if (x > 0 && x < w)
    // CHECK: :[[@LINE+2]]:{{.*}} warning:
    // CHECK: no fix 'pitch-rows': the fault on line {{[0-9]+}} has to be fixed with it
    p[y * w + x] = p[(y + 1) * w + x - 1];
}

void run(float *out, int w, int h, int r) {
  float *p;
  size_t pitch;
  cudaMallocPitch(&p, &pitch, w * sizeof(float), h);
  rotate<<<dim3(1, h), w>>>(p, out, w, h);
  last<<<dim3(1, h), w>>>(p, w);
  border<<<dim3(1, h), w>>>(p, w, r);
  stencil<<<dim3(1, h), w>>>(p, w);
  cudaMemcpy2D(out, w * sizeof(float), p, pitch, w * sizeof(float), h, cudaMemcpyDefault);
}
