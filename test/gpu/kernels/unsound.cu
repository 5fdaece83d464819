// Originals against which nothing can be shown.

#define KERNEL(name)                                                           \
  extern "C" __global__ void name(float *in, float *out, int n)
#define THREAD int(blockIdx.x * blockDim.x + threadIdx.x)

KERNEL(idle) {}

KERNEL(invalid) {
  if (THREAD < n)
    out[THREAD] = sqrtf(-2 - fabsf(in[THREAD]));
}

KERNEL(overrun) {
  if (THREAD <= n)
    out[THREAD] = 1;
}

KERNEL(wild) { out[(1ll << 40) + THREAD] = 1; }

KERNEL(unsteady) {
  if (THREAD < n)
    out[THREAD] = clock64() % 1021;
}
