// RUN: %exits 1 %lint --sort=file --checks='-*,cuda-access-*' %s | FileCheck %s --implicit-check-not=warning:
// The check is off by default.
// RUN: %lint %s

template <typename T> __global__ void gather(const int *index, const T *a, T *out) {
  // CHECK: :[[@LINE+1]]:22: warning: each warp reads up to 32 sectors of 'a' where 4 would do: the address depends on loaded data [cuda-access-indirect]
  out[threadIdx.x] = a[index[threadIdx.x]];
}
template __global__ void gather(const int *, const float *, float *);

#define SLOT(key) ((key) * 2654435761u >> 12)
__global__ void hashed(int *table) {
  unsigned key = SLOT(threadIdx.x);
  // CHECK: :[[@LINE+1]]:{{.*}} the address is scattered by a computation [cuda-access-indirect]
  table[SLOT(key ^ (key >> 7))] = 1;
}

// The whole warp loads the same row number, then walks along that row.
__global__ void embedding(const int *rows, const float *a, float *out, int n) {
  int row = rows[blockIdx.x * 8 + threadIdx.x / 32];
  out[threadIdx.x] = a[row * n + threadIdx.x % 32];
}

// Slots that a warp takes from one counter are next to each other.
__global__ void append(int *count, int *queue) { queue[atomicAdd(count, 1)] = 1; }

// Every lane probes a slot of its own, so the test of the old key elects nobody.
__global__ void insert(const unsigned *keys, unsigned *slots, unsigned *values) {
  unsigned key = keys[threadIdx.x];
  // CHECK: :[[@LINE+1]]:{{.*}} of 'slots' {{.*}} loaded data [cuda-access-indirect]
  if (atomicCAS(&slots[key % 4093], 0, key) == 0)
    // CHECK: :[[@LINE+1]]:{{.*}} note: for the same reason, it writes up to {{.*}} of 'values'
    values[key % 4093] = 1;
}

__global__ void highBits(const unsigned *packed, const int *table, int *out) {
  // CHECK: :[[@LINE+1]]:{{.*}} of 'table' {{.*}} loaded data [cuda-access-indirect]
  out[threadIdx.x] = table[packed[threadIdx.x] >> 8 >> 12];
}

// Each thread skips ahead in a random sequence by a distance of its own.
__global__ void skipAhead(int *table) {
  unsigned state = 1;
  for (unsigned k = 0; k < threadIdx.x; ++k)
    state = state << 1 ^ (state >> 31) * 7;
  // CHECK: :[[@LINE+1]]:{{.*}} the address is scattered by a computation [cuda-access-indirect]
  table[state & 0xFFFF] = 1;
}
