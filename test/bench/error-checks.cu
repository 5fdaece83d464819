// Times launches and copies with and without the checks that add-check adds.
// REQUIRES: nvcc
// RUN: %nvcc -c %s -o %t.o
//
//   nvcc -O3 test/bench/error-checks.cu -o error-checks && ./error-checks

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <vector>

#define CUDA_CHECK(call)                                                       \
  do {                                                                         \
    cudaError_t status_ = (call);                                              \
    if (status_ != cudaSuccess) {                                              \
      fprintf(stderr, "%s:%d: %s\n", __FILE__, __LINE__,                       \
              cudaGetErrorString(status_));                                    \
      exit(EXIT_FAILURE);                                                      \
    }                                                                          \
  } while (0)

constexpr int Rounds = 101, Repeats = 2000;

__global__ void increment(int *counter) { ++*counter; }

// Nanoseconds for each repeat, until the GPU has finished.
template <typename Work> static double timeOnce(Work work) {
  const auto start = std::chrono::steady_clock::now();
  for (int i = 0; i < Repeats; ++i)
    work();
  CUDA_CHECK(cudaDeviceSynchronize());
  const std::chrono::duration<double, std::nano> elapsed =
      std::chrono::steady_clock::now() - start;
  CUDA_CHECK(cudaGetLastError());
  return elapsed.count() / Repeats;
}

static void printQuartiles(std::vector<double> times) {
  std::sort(times.begin(), times.end());
  printf("  %6.0f (%6.0f to %6.0f)", times[Rounds / 2], times[Rounds / 4],
         times[3 * Rounds / 4]);
}

// The two take turns at going first, so that drift favours neither.
template <typename Bare, typename Checked>
static void compare(const char *name, Bare bare, Checked checked) {
  std::vector<double> before, after;
  timeOnce(bare);
  for (int round = 0; round < Rounds; ++round) {
    if (round % 2)
      before.push_back(timeOnce(bare));
    after.push_back(timeOnce(checked));
    if (round % 2 == 0)
      before.push_back(timeOnce(bare));
  }
  printf("%-28s", name);
  printQuartiles(before);
  printQuartiles(after);
  printf("\n");
}

int main() {
  cudaDeviceProp device;
  CUDA_CHECK(cudaGetDeviceProperties(&device, 0));
  int *counter = nullptr, value = 0;
  CUDA_CHECK(cudaMalloc(&counter, sizeof value));
  const auto launch = [&] { increment<<<1, 1>>>(counter); };
  const auto copy = [&] {
    return cudaMemcpy(counter, &value, sizeof value, cudaMemcpyHostToDevice);
  };

  printf("%s: ns, median (quartiles), bare and checked\n", device.name);
  compare("launch", launch, [&] {
    launch();
    CUDA_CHECK(cudaGetLastError());
  });
  compare("4-byte copy", copy, [&] { CUDA_CHECK(copy()); });
  compare("cudaGetLastError alone", [] {},
          [] { CUDA_CHECK(cudaGetLastError()); });
  compare("launch, and synchronizing", launch, [&] {
    launch();
    CUDA_CHECK(cudaDeviceSynchronize());
  });
  CUDA_CHECK(cudaFree(counter));
}
