#define THREAD int(blockIdx.x * blockDim.x + threadIdx.x)

// In place it is a recursive filter, with no race.
extern "C" __global__ void smooth(const float *in, float *out, int n, int m) {
  int row = THREAD;
  if (row >= n)
    return;
  for (int k = 0; k < m - 1; ++k)
    out[row * m + k + 1] = in[row * m + k] * 0.5f + 1;
}

// In place it races, though the same way every time.
extern "C" __global__ void advance(const float *in, float *out, int n) {
  if (THREAD < n)
    out[THREAD] = in[THREAD + 1];
}

extern "C" __global__ void picky(const float *in, float *out, int n) {
  if (blockDim.x == 33)
    __trap();
  if (THREAD < n + (blockDim.x == 96))
    out[THREAD] = in[THREAD] + (blockDim.x == 7 ? clock64() % 1021 : 1);
}
