// Launches whose state only a capture can give, each with right and wrong
// variants to compare it with, and launches that cannot be captured.

#include <cstdio>
#include <vector>

constexpr int N = 1000;
#define THREAD int(blockIdx.x * blockDim.x + threadIdx.x)

struct Link {
  Link *next;
  float *value;
};
struct Lists {
  int count;
  Link *heads;
};

__constant__ float weight;
__device__ int calls;

template <int MostLinks> __global__ void walk(Lists lists, float *sums) {
  if (THREAD >= lists.count)
    return;
  // Replay must bring the variables' values, not their initial ones.
  if (weight != 3 || calls != 7)
    __trap();
  float sum = 0;
  int seen = 0;
  for (Link *l = lists.heads + THREAD; l && seen++ < MostLinks; l = l->next)
    sum += weight * *l->value;
  sums[THREAD] = sum;
}

// The program passes one allocation twice, `to` being `from + N`.
__global__ void twice(const float *from, float *to, int n) {
  if (to != from + N)
    __trap();
  if (THREAD < n)
    to[THREAD] = 2 * from[THREAD];
}
__global__ void twiceByPairs(const float2 *from, float2 *to, int n) {
  if (THREAD < n / 2)
    to[THREAD] = make_float2(2 * from[THREAD].x, 2 * from[THREAD].y);
}
__global__ void twiceIfShort(const float *from, float *to, int n) {
  if (THREAD < min(n, N / 2))
    to[THREAD] = 2 * from[THREAD];
}

__global__ void twiceRoughly(const float *from, float *to, int n) {
  if (THREAD < n)
    to[THREAD] = 2.000001f * from[THREAD];
}

__global__ void gather(const int *at, const float *in, float *out) {
  out[THREAD] = in[at[THREAD]];
}

// The last rows lie beyond width * height bytes.
template <int Rows> __global__ void stamp(char *image, size_t pitch) {
  if (blockIdx.x < Rows)
    image[blockIdx.x * pitch + threadIdx.x] += 1;
}

__global__ void onHost(float *out) { *out = 1; }
__global__ void inGraph(float *out) { *out = 1; }
__global__ void sample(cudaTextureObject_t texture, float *out) {
  *out = tex1Dfetch<float>(texture, 0);
}
__global__ void huge(char *out) { *out = 1; }

template <typename T> T *allocate(size_t count) {
  T *pointer = nullptr;
  cudaMalloc(&pointer, count * sizeof(T));
  return pointer;
}

template <typename T> void upload(T *to, const std::vector<T> &from) {
  cudaMemcpy(to, from.data(), from.size() * sizeof(T), cudaMemcpyHostToDevice);
}

void launchOnPitchedMemory() {
  char *image = nullptr;
  size_t pitch = 0;
  cudaMallocPitch(&image, &pitch, 100, 20);
  cudaLaunchConfig_t launch{};
  launch.gridDim = 20;
  launch.blockDim = 100;
  cudaLaunchKernelEx(&launch, stamp<20>, image, pitch);
}

void launchUnsupported(float *values, float *out) {
  float *pinned = nullptr;
  cudaMallocHost(&pinned, sizeof(float));
  onHost<<<1, 1>>>(pinned);
  huge<<<1, 1>>>(allocate<char>(8 << 20));

  cudaStream_t stream;
  cudaGraph_t graph;
  cudaStreamCreate(&stream);
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  inGraph<<<1, 1, 0, stream>>>(out);
  cudaStreamEndCapture(stream, &graph);

  cudaResourceDesc resource{};
  resource.resType = cudaResourceTypeLinear;
  resource.res.linear = {values, cudaCreateChannelDesc<float>(), 4 * N};
  cudaTextureDesc sampling{};
  cudaTextureObject_t texture = 0;
  cudaCreateTextureObject(&texture, &resource, &sampling, nullptr);
  sample<<<1, 1>>>(texture, out);
}

int main() {
  float *values = allocate<float>(2 * N), *sums = nullptr;
  cudaMallocAsync(&sums, N * sizeof(float), nullptr);
  cudaMemset(sums, 0, N * sizeof(float));
  Link *links = allocate<Link>(N);
  std::vector<float> numbers(2 * N);
  std::vector<Link> chain;
  for (int i = 0; i < N; ++i) {
    numbers[i] = i + 1;
    chain.push_back({i % 4 == 3 ? nullptr : links + i + 1, values + i});
  }
  upload(values, numbers);
  upload(links, chain);
  float three = 3;
  int seven = 7;
  cudaMemcpyToSymbol(weight, &three, sizeof three);
  cudaMemcpyToSymbol(calls, &seven, sizeof seven);

  walk<4><<<8, 128>>>({N, links}, sums);
  for (int n : {N / 2, N, N})
    twice<<<8, 128>>>(values, values + N, n);
  float first = 0;
  cudaMemcpy(&first, sums, sizeof first, cudaMemcpyDeviceToHost);
  launchOnPitchedMemory();
  launchUnsupported(values, sums);
  cudaDeviceSynchronize();
  std::printf("%g %s\n", first, cudaGetErrorName(cudaGetLastError()));
}
