// The textbook float3 kernel. It touches three times the sectors that it needs,
// yet on Hopper cards no rewrite makes it faster, so --verify --fix leaves it.

__global__ void shift(const float3 *in, float3 *out, int count) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= count)
    return;
  float3 p = in[i];
  out[i] = make_float3(p.x + 1, p.y + 2, p.z + 3);
}

cudaError_t shiftAll(const float3 *in, float3 *out, int count) {
  shift<<<(count + 255) / 256, 256>>>(in, out, count);
  return cudaGetLastError();
}
