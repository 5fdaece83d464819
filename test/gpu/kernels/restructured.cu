extern "C" __global__ void rows(const float *a, const float *x, float *y, int n,
                                int m) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= n)
    return;
  float sum = 0;
  for (int k = 0; k < m; ++k)
    sum += a[row * m + k] * x[k];
  y[row] = sum;
}

struct Particle {
  float x, v, unused[4];
  short kind;
  int id;
};

__global__ void advance(Particle *p, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    p[i].x += p[i].v * p[i].kind;
}

extern "C" __global__ void transpose(const float *in, float *out, int width,
                                     int height, int inStride, int outStride) {
  int x = blockIdx.x * 32 + threadIdx.x, y = blockIdx.y * 32 + threadIdx.y;
  if (x < width && y < height)
    out[x * outStride + y] = in[y * inStride + x];
}

extern "C" __global__ void shift(const float3 *from, float3 *to, int n) {
  int point = blockIdx.x * blockDim.x + threadIdx.x;
  if (point < n)
    to[point] = make_float3(from[point].x + 1, from[point].y, from[point].z);
}
