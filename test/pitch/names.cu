// Buffers that one line allocates are told apart.
// RUN: %exits 1 %lint --checks='-*,cuda-pitch-*' %s | FileCheck %s --implicit-check-not=warning:

struct Image {
  Image(int w, int h) { cudaMallocPitch(&buffer, &pitch, w * sizeof(float), h); }
  float *buffer;
  size_t pitch;
};

__global__ void shrink(float *to, const float *from, size_t pitch) {
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'from' is addressed with the pitch of 'to', whose rows
  *(float *)((char *)to + blockIdx.y * pitch) = *(float *)((char *)from + blockIdx.y * pitch);
}

void run(int w, int h) {
  // CHECK: :[[@LINE+1]]:9: note: 'from' comes from this call
  Image large(2 * w, h);
  // CHECK: :[[@LINE+1]]:9: note: 'to' comes from this call
  Image small(w, h);
  shrink<<<dim3(1, h), 1>>>(small.buffer, large.buffer, small.pitch);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'large.buffer' is addressed with the pitch of 'small.buffer'
  cudaMemcpy2D(small.buffer, small.pitch, large.buffer + 1, small.pitch, w * sizeof(float), h, cudaMemcpyDefault);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: the pitch of 'small.buffer' counts bytes here
  cudaMemset(&small.buffer[small.pitch], 0, 4);
}

void reused(int w, int h) {
  float *a;
  size_t pitch, firstPitch;
  cudaMallocPitch(&a, &firstPitch, w * sizeof(float), h);
  cudaMallocPitch(&a, &pitch, 2 * w * sizeof(float), h);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'a' is addressed with the pitch of another buffer, whose
  cudaMemset2D(a, firstPitch, 0, 2 * w * sizeof(float), h);
}
