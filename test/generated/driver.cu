// Runs the cases on standard input, one a line, such as
//
//   rows3 f 334400 1100,300 96x1 p,p+1,q
//
// which gives the kernel, the types in its elements, the elements in a buffer,
// its sizes, its block and its pointers. For each it prints a hash of all the
// buffers, or why the launch failed. A fault ends the program after a line that
// starts with "fault".

#include "driver.cuh"
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <iostream>
#include <map>
#include <sstream>
#include <string>
#include <vector>

using Word = unsigned long long;

constexpr size_t PoolBytes = 128 << 20, MostCases = 1024;
// Elements around each buffer, in which a stray store shows.
constexpr size_t Margin = 2048;

// The scalars in an element. Padding is neither filled nor compared.
struct Layout {
  int bytes, count;
  unsigned char offsets[32];
  char types[32];
};

static __host__ __device__ int sizeOf(char type) {
  return type == 'h' ? 2 : type == 'd' || type == 'l' ? 8 : 4;
}

static Layout layoutOf(const std::string &types, int bytes) {
  Layout layout{bytes};
  int count = types.size() > 1 ? types.size() : bytes / sizeOf(types[0]);
  for (int end = 0; layout.count < count; ++layout.count) {
    char type = layout.types[layout.count] = types[layout.count % types.size()];
    end = (end + sizeOf(type) - 1) / sizeOf(type) * sizeOf(type);
    layout.offsets[layout.count] = end;
    end += sizeOf(type);
  }
  return layout;
}

static __device__ Word scramble(Word x) {
  x = (x + 1) * 0x9e3779b97f4a7c15;
  x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9;
  return x ^ x >> 27;
}

// Fills the pool if `hash` is null, and else adds it up.
static __global__ void visit(char *pool, unsigned elements,
                             const __grid_constant__ Layout layout, Word *hash) {
  Word sum = 0;
  for (unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
       i < elements * layout.count; i += gridDim.x * blockDim.x) {
    char type = layout.types[i % layout.count];
    char *at = pool + size_t(i / layout.count) * layout.bytes +
               layout.offsets[i % layout.count];
    Word random = scramble(i);
    if (hash)
      sum += scramble(random ^ (sizeOf(type) == 2   ? *(unsigned short *)at
                                : sizeOf(type) == 4 ? *(unsigned *)at
                                                    : *(Word *)at));
    else if (type == 'f')
      *(float *)at = unsigned(random) % 100003 / 997.f;
    else if (type == 'd')
      *(double *)at = unsigned(random) % 100003 / 997.;
    else if (type == 'h')
      *(short *)at = unsigned(random) % 101;
    else if (type == 'i')
      *(int *)at = unsigned(random) % 101;
    else
      *(Word *)at = unsigned(random) % 101;
  }
  for (int gap = 16; gap; gap /= 2)
    sum += __shfl_down_sync(~0u, sum, gap);
  if (hash && threadIdx.x % 32 == 0)
    atomicAdd(hash, sum);
}

struct Known {
  int elementBytes;
  void (*launch)(const Case &);
};

static std::map<std::string, Known> &known() {
  static std::map<std::string, Known> all;
  return all;
}

Caller::Caller(const char *name, int elementBytes, void (*launch)(const Case &)) {
  known()[name] = {elementBytes, launch};
}

static void check(cudaError_t status) {
  if (status == cudaSuccess)
    return;
  printf("fault %s\n", cudaGetErrorName(status));
  exit(1);
}

static char *pool;
static Word *hashes;
// Of the launches whose hashes have not been printed.
static std::vector<cudaError_t> statuses;

static void start(const std::string &line) {
  std::istringstream in(line);
  std::string name, types, pointer;
  size_t extent;
  char separator;
  Case c{};
  in >> name >> types >> extent >> c.sizes[0] >> separator >> c.sizes[1] >>
      c.width >> separator >> c.height >> std::ws;
  auto [bytes, launch] = known().at(name);
  size_t stride = (extent / Margin + 2) * Margin, elements = Margin + 3 * stride;
  if (elements * bytes > PoolBytes || statuses.size() == MostCases)
    check(cudaErrorMemoryAllocation);
  for (int i = 0; getline(in, pointer, ','); ++i)
    c.buffers[i] =
        pool + bytes * (Margin + (pointer[0] - 'p') * stride + atoi(&pointer[1]));

  Layout layout = layoutOf(types, bytes);
  visit<<<512, 256>>>(pool, elements, layout, nullptr);
  launch(c);
  statuses.push_back(cudaGetLastError());
  visit<<<512, 256>>>(pool, elements, layout, hashes + statuses.size() - 1);
}

// Many processes share the GPU, so each waits for it only once for a kernel.
static void finish() {
  std::vector<Word> results(MostCases);
  check(cudaMemcpy(results.data(), hashes, MostCases * sizeof(Word),
                   cudaMemcpyDeviceToHost));
  check(cudaMemset(hashes, 0, MostCases * sizeof(Word)));
  for (size_t i = 0; i < statuses.size(); ++i)
    if (statuses[i] == cudaSuccess)
      printf("%016llx\n", results[i]);
    else
      printf("%s\n", cudaGetErrorName(statuses[i]));
  fflush(stdout);
  statuses.clear();
}

int main() {
  check(cudaMalloc(&pool, PoolBytes));
  check(cudaMalloc(&hashes, MostCases * sizeof(Word)));
  finish();
  std::string last;
  for (std::string line; getline(std::cin, line);) {
    std::string name = line.substr(0, line.find(' '));
    if (name != last)
      finish();
    last = name;
    start(line);
  }
  finish();
}
