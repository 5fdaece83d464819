// A whole program, whose output must be the same once its particles are kept as
// a struct of arrays.
//
// REQUIRES: gpu, nvcc
// RUN: rm -rf %t && mkdir %t && cd %t && cp %s program.cu
// RUN: %nvcc program.cu -o before && ./before > before.txt
// RUN: %lint --checks='-*,cuda-access-*' --fix --unsafe-fixes --rewrite=soa program.cu
// RUN: %nvcc program.cu -o after && ./after | diff before.txt -

#include <cstdio>
#include <cstdlib>
#include <utility>
#include <vector>

#define CHECK(call) do { if ((call) != cudaSuccess) exit(1); } while (0)

struct Particle {
  float3 position;
  float velocity[3];
  double mass;
  int hits;
  char kind;
};

__device__ float3 mirrored(float3 v) { return {-v.x, v.y, v.z}; }
__device__ void operator+=(float3 &a, float3 b) { a = {a.x + b.x, a.y + b.y, a.z + b.z}; }
__device__ float energy(const Particle &p) { return p.velocity[1] * p.velocity[1]; }
__device__ void brake(Particle &p) {
  p.velocity[0] *= 0.5f;
}

// Moves each particle.
__global__ void advance(Particle *particles, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  particles[i].position.x += particles[i].velocity[0]; // kept
  if (particles[i].kind == 1)
    particles[i].position = mirrored(particles[i].position);
  particles[i].position += make_float3(1, particles[i].hits, 2);
  brake(particles[i]);
  particles[i].mass += energy(particles[i]);
  atomicAdd(&particles[i].hits, 1);
  Particle *own = &particles[i];
  for (int k = 0; k < 3; ++k)
    own->velocity[k] += (*own).position.y;
}

__global__ void reverse(Particle *__restrict__ to, const Particle *__restrict__ from, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    to[i] = from[n - 1 - i];
}

static void step(Particle *from, Particle *to, int n) {
  advance<<<(n + 95) / 96, 96>>>(from, n);
  reverse<<<64, 128>>>(to, from, n);
}

int main(int argc, char **argv) {
  const int n = argc > 1 ? atoi(argv[1]) : 1001;
  const size_t bytes = n * sizeof(Particle);
  std::vector<Particle> result(n);
  for (int i = 0; i < n; ++i)
    result[i] = {{1.f * i, 2.f, 3.f}, {0.5f * i, 1.f, -1.f * i}, 0.25 * i, i, char(i % 3)};

  Particle *host = result.data(), *front = NULL, *back;
  CHECK(cudaMalloc((void **)&front, bytes));
  CHECK(cudaMalloc(&back, n * sizeof(*back)));
  CHECK(cudaMemcpy(front, host, bytes, cudaMemcpyHostToDevice));
  CHECK(cudaMemset(front + 5, 0, 7 * sizeof(Particle)));
  for (int round = 0; round < 3; ++round) {
    step(front, back, n);
    std::swap(front, back);
  }
  CHECK(cudaMemcpy(front, &back[100], 9 * sizeof(Particle), cudaMemcpyDeviceToDevice));
  CHECK(cudaMemcpyAsync(front + 20, host, 3 * sizeof(Particle), cudaMemcpyHostToDevice, 0));
  CHECK(cudaMemcpy(host, front, 0, cudaMemcpyDeviceToHost));
  CHECK(cudaMemcpyAsync(host, front, bytes, cudaMemcpyDeviceToHost));
  CHECK(cudaDeviceSynchronize());
  CHECK(cudaFree(front));
  CHECK(cudaFree(back));

  for (const Particle &p : result)
    printf("%a %a %a %a %a %a %a %d %d\n", p.position.x, p.position.y, p.position.z,
           p.velocity[0], p.velocity[1], p.velocity[2], p.mass, p.hits, p.kind);
}
