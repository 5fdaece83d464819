extern "C" __global__ void product(float *a, const float *b, float *c, int n,
                                   int m) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  int col = blockIdx.y * blockDim.y + threadIdx.y;
  if (row < n && col < m) {
    float sum = 0;
    for (int k = 0; k < n; ++k)
      sum += a[row * n + k] * b[k * m + col];
    c[row * m + col] = sum;
  }
}
