// RUN: %exits 1 %lint --sort=file --checks='-*,cuda-access-*,-*-indirect' %s | FileCheck %s --implicit-check-not=warning:

struct Particle { float x, y, z, mass, charge; };

__global__ void oneField(Particle *p) {
  // CHECK: :[[@LINE+1]]:3: warning: each warp reads 20 sectors of 'p' where 4 would do: neighbouring threads are a whole 'Particle' (20 bytes) apart [cuda-access-aos]
  p[threadIdx.x].mass *= 2;
}

__global__ void whole(const Particle *from, Particle *to) {
  // CHECK: :[[@LINE+2]]:3: warning: each warp writes 20 sectors of 'to'
  // CHECK: :[[@LINE+1]]:21: note: for the same reason, it reads 20 sectors of 'from'
  to[threadIdx.x] = from[threadIdx.x];
}

__device__ void stop(Particle &p) { p.x = 0; }
__global__ void byReference(Particle *p) {
  // CHECK: :[[@LINE+1]]:8: warning: {{.*}} [cuda-access-aos]
  stop(p[threadIdx.x]);
}

__global__ void oneComponent(const float4 *v, float *out) {
  // CHECK: :[[@LINE+1]]:{{.*}} reads 16 sectors of 'v' where 4 would do: {{.*}} 'float4' (16 bytes)
  out[threadIdx.x] = v[threadIdx.x].w;
}

// The compiler reads the four in one instruction.
__global__ void allComponents(const float4 *v, float *out) {
  int i = threadIdx.x;
  out[i] = v[i].x + v[i].y + v[i].z + v[i].w;
}

struct alignas(8) AlignedPair { int key, value; };
__global__ void alignedPair(AlignedPair *p) { p[threadIdx.x] = {1, 2}; }

struct Pair { int key, value; };
#define SET(p) p[threadIdx.x] = {1, 2}
template <typename T> __global__ void plainPair(T *p) {
  // CHECK: :[[@LINE+1]]:{{.*}} writes 8 sectors of 'p' where 4 would do: {{.*}} [cuda-access-aos]
  SET(p);
}
template __global__ void plainPair(Pair *);
