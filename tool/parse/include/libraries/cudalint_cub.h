// Stands in for the parts of CUB that most programs use. The checks enter no
// function of CUB, so only how each takes its arguments has to be right. Any
// error has the unit parsed again with the real headers.

#pragma once
#pragma GCC system_header

#include <cassert>
#include <cfloat>
#include <cstdint>
#include <cstdio>
#include <cub/version.cuh>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <limits>
#include <type_traits>
#include <utility>

#define __CUB_FUNCTION __host__ __device__

namespace cub {

template <class Key, class Value> struct KeyValuePair {
  Key key;
  Value value;
  KeyValuePair() = default;
  __CUB_FUNCTION KeyValuePair(const Key &key, const Value &value)
      : key(key), value(value) {}
};

#define __CUB_SCRATCH(Class)                                                   \
  struct TempStorage {                                                         \
    char storage;                                                              \
  };                                                                           \
  __device__ Class() {}                                                        \
  __device__ Class(TempStorage &) {}

enum BlockReduceAlgorithm {
  BLOCK_REDUCE_RAKING_COMMUTATIVE_ONLY,
  BLOCK_REDUCE_RAKING,
  BLOCK_REDUCE_WARP_REDUCTIONS
};
template <class T, int X, BlockReduceAlgorithm = BLOCK_REDUCE_WARP_REDUCTIONS,
          int Y = 1, int Z = 1>
struct BlockReduce {
  __CUB_SCRATCH(BlockReduce)
  __device__ T Sum(T value, int = 0) { return value; }
  template <int N> __device__ T Sum(T (&values)[N]) { return *values; }
  template <class Op> __device__ T Reduce(T value, Op, int = 0) {
    return value;
  }
  template <int N, class Op> __device__ T Reduce(T (&values)[N], Op) {
    return *values;
  }
};
template <class T, int Lanes = 32> struct WarpReduce {
  __CUB_SCRATCH(WarpReduce)
  __device__ T Sum(T value, int = 0) { return value; }
  template <class Op> __device__ T Reduce(T value, Op, int = 0) {
    return value;
  }
};

// The last argument is an aggregate or a callback.
#define __CUB_SUMS(Name)                                                       \
  template <class... Last> __device__ void Name(T, T &, Last &...) {}          \
  template <int N, class... Last>                                              \
  __device__ void Name(T(&)[N], T(&)[N], Last &...) {}

enum BlockScanAlgorithm {
  BLOCK_SCAN_RAKING,
  BLOCK_SCAN_RAKING_MEMOIZE,
  BLOCK_SCAN_WARP_SCANS
};
template <class T, int X, BlockScanAlgorithm = BLOCK_SCAN_RAKING, int Y = 1,
          int Z = 1>
struct BlockScan {
  __CUB_SCRATCH(BlockScan)
  __CUB_SUMS(InclusiveSum)
  __CUB_SUMS(ExclusiveSum)
};
template <class T, int Lanes = 32> struct WarpScan {
  __CUB_SCRATCH(WarpScan)
  __CUB_SUMS(InclusiveSum)
  __CUB_SUMS(ExclusiveSum)
};

#define __CUB_MOVES(Prefix)                                                    \
  Prefix##_DIRECT, Prefix##_STRIPED, Prefix##_VECTORIZE, Prefix##_TRANSPOSE,   \
      Prefix##_WARP_TRANSPOSE, Prefix##_WARP_TRANSPOSE_TIMESLICED
enum BlockLoadAlgorithm { __CUB_MOVES(BLOCK_LOAD) };
enum BlockStoreAlgorithm { __CUB_MOVES(BLOCK_STORE) };
template <class T, int X, int N, BlockLoadAlgorithm = BLOCK_LOAD_DIRECT,
          int Y = 1, int Z = 1>
struct BlockLoad {
  __CUB_SCRATCH(BlockLoad)
  template <class Item> __device__ void Load(Item *, T (&)[N], int = 0) {}
  template <class Item, class Rest>
  __device__ void Load(Item *, T (&)[N], int, Rest) {}
};
template <class T, int X, int N, BlockStoreAlgorithm = BLOCK_STORE_DIRECT,
          int Y = 1, int Z = 1>
struct BlockStore {
  __CUB_SCRATCH(BlockStore)
  template <class Item> __device__ void Store(Item *, T (&)[N], int = 0) {}
};

// A class among the arguments may be an iterator that runs the user's code.
#define __CUB_ALGORITHM(Name)                                                  \
  template <class... Given,                                                    \
            std::enable_if_t<((std::is_scalar_v<Given>) && ...), int> = 0>     \
  static __CUB_FUNCTION cudaError_t Name(void *, size_t &, Given...) {         \
    return cudaSuccess;                                                        \
  }
#define __CUB_SORTS                                                            \
  __CUB_ALGORITHM(SortKeys)                                                    \
  __CUB_ALGORITHM(SortKeysDescending)                                          \
  __CUB_ALGORITHM(SortPairs) __CUB_ALGORITHM(SortPairsDescending)
#define __CUB_REDUCTIONS                                                       \
  __CUB_ALGORITHM(Sum)                                                         \
  __CUB_ALGORITHM(Min)                                                         \
  __CUB_ALGORITHM(Max) __CUB_ALGORITHM(ArgMin) __CUB_ALGORITHM(ArgMax)

struct DeviceRadixSort {
  __CUB_SORTS
};
struct DeviceSegmentedRadixSort {
  __CUB_SORTS
};
struct DeviceSegmentedSort {
  __CUB_SORTS
};
struct DeviceReduce {
  __CUB_REDUCTIONS
};
struct DeviceSegmentedReduce {
  __CUB_REDUCTIONS
};
struct DeviceScan {
  __CUB_ALGORITHM(InclusiveSum) __CUB_ALGORITHM(ExclusiveSum)
};
struct DeviceSelect {
  __CUB_ALGORITHM(Flagged) __CUB_ALGORITHM(Unique)
};
struct DevicePartition {
  __CUB_ALGORITHM(Flagged)
};
struct DeviceRunLengthEncode {
  __CUB_ALGORITHM(Encode) __CUB_ALGORITHM(NonTrivialRuns)
};
struct DeviceHistogram {
  __CUB_ALGORITHM(HistogramEven) __CUB_ALGORITHM(HistogramRange)
};

} // namespace cub
