// A naive matrix product whose threadIdx.x picks the row.
#include <cstdio>
#include <cstdlib>
#include <vector>

#define CHECK(call)                                                            \
  do {                                                                         \
    if (cudaError_t status = (call)) {                                         \
      std::fprintf(stderr, "%s: %s\n", #call, cudaGetErrorString(status));     \
      std::exit(1);                                                            \
    }                                                                          \
  } while (0)

__global__ void multiply(const float *a, const float *b, float *c, int n) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  int col = blockIdx.y * blockDim.y + threadIdx.y;
  if (row >= n || col >= n)
    return;
  float sum = 0;
  for (int k = 0; k < n; ++k)
    sum += a[row * n + k] * b[k * n + col];
  c[row * n + col] = sum;
}

int main(int argc, char **argv) {
  int n = argc > 1 ? std::atoi(argv[1]) : 2048;
  std::vector<float> host(size_t(n) * n, 0.5f);
  size_t bytes = size_t(n) * n * sizeof(float);
  float *a, *b, *c;
  CHECK(cudaMalloc(&a, bytes));
  CHECK(cudaMalloc(&b, bytes));
  CHECK(cudaMalloc(&c, bytes));
  CHECK(cudaMemcpy(a, host.data(), bytes, cudaMemcpyHostToDevice));
  CHECK(cudaMemcpy(b, host.data(), bytes, cudaMemcpyHostToDevice));

  int tiles = (n + 31) / 32;
  multiply<<<dim3(tiles, tiles), dim3(32, 32)>>>(a, b, c, n);
  CHECK(cudaGetLastError());

  CHECK(cudaMemcpy(host.data(), c, bytes, cudaMemcpyDeviceToHost));
  std::printf("c[0] = %g, expected %g\n", host[0], n * 0.25);
  return host[0] != n * 0.25f;
}
