// What nvcc provides without an #include and Clang's CUDA headers lack.

#include <assert.h>
#include <math.h>
#include <new>
#include <stdio.h>
#include <time.h>

// Clang ignores the `managed` attribute outside HIP.
#undef __managed__
#define __managed__ __device__

#define __CUDALINT_MIN_MAX(R, A, B)                                            \
  static inline R min(A a, B b) { return R(a) < R(b) ? R(a) : R(b); }          \
  static inline R max(A a, B b) { return R(a) > R(b) ? R(a) : R(b); }
#define __CUDALINT_MIXED(Wide, Narrow)                                         \
  __CUDALINT_MIN_MAX(Narrow, Narrow, Narrow)                                   \
  __CUDALINT_MIN_MAX(Wide, Wide, Wide)                                         \
  __CUDALINT_MIN_MAX(Wide, Wide, Narrow)                                       \
  __CUDALINT_MIN_MAX(Wide, Narrow, Wide)
typedef unsigned long __cudalint_ulong;
typedef long long __cudalint_llong;
typedef unsigned long long __cudalint_ullong;
__CUDALINT_MIXED(unsigned, int)
__CUDALINT_MIXED(__cudalint_ulong, long)
__CUDALINT_MIXED(__cudalint_ullong, __cudalint_llong)
__CUDALINT_MIXED(double, float)
#undef __CUDALINT_MIXED
#undef __CUDALINT_MIN_MAX

// Loads and stores with cache hints. As templates they give way to any
// overload that Clang, the toolkit or the user declares.
template <class T> struct __cudalint_same {
  typedef T type;
};
template <class T> __device__ T __ldca(const T *ptr);
template <class T> __device__ T __ldlu(const T *ptr);
template <class T>
__device__ void __stcs(T *ptr, typename __cudalint_same<T>::type value);
template <class T>
__device__ void __stcg(T *ptr, typename __cudalint_same<T>::type value);
template <class T>
__device__ void __stwb(T *ptr, typename __cudalint_same<T>::type value);

#define __CUDALINT_VECTOR_ATOMIC(name)                                         \
  template <class = void> __device__ float2 name(float2 *ptr, float2 value);   \
  template <class = void> __device__ float4 name(float4 *ptr, float4 value);
__CUDALINT_VECTOR_ATOMIC(atomicAdd)
__CUDALINT_VECTOR_ATOMIC(atomicAdd_block)
__CUDALINT_VECTOR_ATOMIC(atomicAdd_system)
#undef __CUDALINT_VECTOR_ATOMIC

// Exchanges of any type of 16 bytes.
template <class T, size_t = sizeof(T)> struct __cudalint_wide {};
template <class T> struct __cudalint_wide<T, 16> : __cudalint_same<T> {};
#define __CUDALINT_WIDE_ATOMIC(name)                                           \
  template <class T, class... Values>                                          \
  __device__ typename __cudalint_wide<T>::type name(T *ptr, Values...);
__CUDALINT_WIDE_ATOMIC(atomicCAS)
__CUDALINT_WIDE_ATOMIC(atomicCAS_block)
__CUDALINT_WIDE_ATOMIC(atomicCAS_system)
__CUDALINT_WIDE_ATOMIC(atomicExch)
__CUDALINT_WIDE_ATOMIC(atomicExch_block)
__CUDALINT_WIDE_ATOMIC(atomicExch_system)
#undef __CUDALINT_WIDE_ATOMIC

// To Clang these are lambdas like any other.
#define __nv_is_extended_device_lambda_closure_type(...) false
#define __nv_is_extended_host_device_lambda_closure_type(...) false
#define __nv_is_extended_device_lambda_with_preserved_return_type(...) false

#define __CUDALINT_PAIRWISE(name, ...)                                         \
  __device__ float2 name##_rn(__VA_ARGS__), name##_rz(__VA_ARGS__),            \
      name##_ru(__VA_ARGS__), name##_rd(__VA_ARGS__);
__CUDALINT_PAIRWISE(__fadd2, float2, float2)
__CUDALINT_PAIRWISE(__fmul2, float2, float2)
__CUDALINT_PAIRWISE(__ffma2, float2, float2, float2)
#undef __CUDALINT_PAIRWISE
template <class = void> __device__ float __tanhf(float);

// Clang has the cluster intrinsics, but cooperative groups ask for nvcc.
#define _CG_CLUSTER_INTRINSICS_AVAILABLE

// Clang lacks this attribute. A launch of such a kernel may give only a grid.
#undef __block_size__
#define __CUDALINT_AXES(...) __VA_ARGS__
#define __block_size__(shape, ...)                                             \
  __attribute__((annotate("block_size", __CUDALINT_AXES shape)))
extern "C" unsigned __cudaPushCallConfiguration(dim3, dim3 = 1, size_t, void *);

// Atomics that are built into nvcc from CUDA 12.8.
enum {
  __NV_ATOMIC_RELAXED,
  __NV_ATOMIC_CONSUME,
  __NV_ATOMIC_ACQUIRE,
  __NV_ATOMIC_RELEASE,
  __NV_ATOMIC_ACQ_REL,
  __NV_ATOMIC_SEQ_CST
};
enum {
  __NV_THREAD_SCOPE_THREAD,
  __NV_THREAD_SCOPE_BLOCK,
  __NV_THREAD_SCOPE_CLUSTER,
  __NV_THREAD_SCOPE_DEVICE,
  __NV_THREAD_SCOPE_SYSTEM
};
#define __CUDALINT_ATOMIC(result, name)                                        \
  template <class T, class... Rest>                                            \
  __device__ result __nv_atomic_##name(T *ptr, Rest...);
#define __CUDALINT_UPDATE(name)                                                \
  __CUDALINT_ATOMIC(T, fetch_##name) __CUDALINT_ATOMIC(void, name)
__CUDALINT_UPDATE(add)
__CUDALINT_UPDATE(sub)
__CUDALINT_UPDATE(and)
__CUDALINT_UPDATE(or)
__CUDALINT_UPDATE(xor)
__CUDALINT_UPDATE(min)
__CUDALINT_UPDATE(max)
__CUDALINT_ATOMIC(void, load)
__CUDALINT_ATOMIC(T, load_n)
__CUDALINT_ATOMIC(void, store)
__CUDALINT_ATOMIC(void, store_n)
__CUDALINT_ATOMIC(void, exchange)
__CUDALINT_ATOMIC(T, exchange_n)
__CUDALINT_ATOMIC(bool, compare_exchange)
__CUDALINT_ATOMIC(bool, compare_exchange_n)
#undef __CUDALINT_UPDATE
#undef __CUDALINT_ATOMIC
__device__ void __nv_atomic_thread_fence(int order,
                                         int scope = __NV_THREAD_SCOPE_SYSTEM);

// Stands for a functor parameter of a kernel template that nothing launches.
struct __cudalint_functor {
  template <class T, class... Rest>
  __host__ __device__ T operator()(T first, Rest...) const;
};

// The linter hides these from system headers; see NvccMacros.h.
#define __NVCC__ 1
#define __CUDACC_VER_MAJOR__ (__CUDALINT_CUDA_VERSION / 1000)
#define __CUDACC_VER_MINOR__ (__CUDALINT_CUDA_VERSION % 1000 / 10)
#define __CUDACC_VER_BUILD__ 0
