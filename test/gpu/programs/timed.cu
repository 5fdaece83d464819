// The launches that test_timing.py profiles with Nsight Compute.

#include "../kernels/product.cu"
#include "../kernels/restructured.cu"
#include "../kernels/scale.cu"

int main() {
  constexpr int N = 1 << 26;
  float *a, *b, *c;
  for (float **buffer : {&a, &b, &c}) {
    cudaMalloc(buffer, N * sizeof(float));
    cudaMemset(*buffer, 0x3f, N * sizeof(float));
  }
  for (int round = 0; round < 5; ++round) {
    scale<<<N / 256, 256>>>(a, b, 2, N);
    transpose<<<dim3(128, 128), dim3(32, 32)>>>(a, b, 4096, 4096, 4096, 4096);
    rows<<<16, 256>>>(a, b, c, 4096, 4096);
    product<<<dim3(32, 32), dim3(32, 32)>>>(a, b, c, 1024, 1024);
  }
  return cudaDeviceSynchronize();
}
