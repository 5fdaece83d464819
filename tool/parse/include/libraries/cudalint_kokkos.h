// Stands in for Kokkos with its CUDA back end: views and their layouts,
// policies, and the functions that launch a functor.

#pragma once
#pragma GCC system_header

#include <cstdint>
#include <iostream>
#include <string>
#include <type_traits>
#include <utility>

#define KOKKOS_VERSION 40400
#define KOKKOS_ENABLE_CUDA
#define KOKKOS_ENABLE_CUDA_LAMBDA
#define KOKKOS_FUNCTION __host__ __device__
#define KOKKOS_INLINE_FUNCTION KOKKOS_FUNCTION inline
#define KOKKOS_FORCEINLINE_FUNCTION KOKKOS_INLINE_FUNCTION
#define KOKKOS_DEFAULTED_FUNCTION
#define KOKKOS_LAMBDA [=] KOKKOS_FUNCTION
#define KOKKOS_CLASS_LAMBDA [ =, *this ] KOKKOS_FUNCTION
#define KOKKOS_RESTRICT __restrict__
#define KOKKOS_ASSERT(...) assert(__VA_ARGS__)

namespace Kokkos {

template <class... Given> void initialize(Given &&...);
template <class... Given> void fence(const Given &...);
void finalize();
[[noreturn]] KOKKOS_FUNCTION void abort(const char *);
using ::printf;
struct ScopeGuard {
  template <class... Given> ScopeGuard(Given &&...);
};
struct Timer {
  double seconds() const;
  void reset();
};
namespace Profiling {
void pushRegion(const std::string &), popRegion();
}

struct __layout {};
struct LayoutLeft : __layout {};
struct LayoutRight : __layout {};
struct LayoutStride : __layout {};

template <class Memory, class Layout> struct __space {
  using memory_space = Memory;
  using array_layout = Layout;
  using size_type = unsigned;
  static const char *name();
  static int concurrency();
  static void print_configuration(std::ostream &, bool = false);
  template <class... Given> void fence(const Given &...) const;
};
struct HostSpace;
struct CudaSpace;
struct Serial : __space<HostSpace, LayoutRight> {
  using execution_space = Serial;
};
struct OpenMP : Serial {};
struct Threads : Serial {};
struct HostSpace : Serial {};
struct CudaHostPinnedSpace : Serial {};
struct Cuda : __space<CudaSpace, LayoutLeft> {
  using execution_space = Cuda;
  struct scratch_memory_space {};
};
struct CudaSpace : Cuda {};
struct CudaUVMSpace : Cuda {};
using SharedSpace = CudaUVMSpace;
using DefaultExecutionSpace = Cuda;
using DefaultHostExecutionSpace = Serial;
template <class Execution, class Memory> struct Device : Execution {};

enum MemoryTraitsFlags {
  Unmanaged = 1,
  RandomAccess = 2,
  Atomic = 4,
  Restrict = 8,
  Aligned = 16
};
template <unsigned> struct MemoryTraits {};
using MemoryUnmanaged = MemoryTraits<Unmanaged>;
using MemoryRandomAccess = MemoryTraits<Unmanaged | RandomAccess>;

template <class T> struct __shape {
  using Element = T;
  static constexpr unsigned Rank = 0;
  static constexpr size_t fixed(unsigned) { return 0; }
};
template <class T> struct __shape<T *> : __shape<T> {
  static constexpr unsigned Rank = __shape<T>::Rank + 1;
};
/// `T *[2][3]` is an array of two, and its last extents are the fixed ones.
template <class T, size_t N> struct __shape<T[N]> : __shape<T> {
  static constexpr unsigned Rank = __shape<T>::Rank + 1;
  static constexpr size_t fixed(unsigned fromLast) {
    return fromLast == std::rank_v<T> ? N : __shape<T>::fixed(fromLast);
  }
};

template <class... Properties>
constexpr bool __on_host = (std::is_base_of_v<Serial, Properties> || ...);
template <class Wanted, class... Properties>
constexpr bool __has = (std::is_same_v<Wanted, Properties> || ...);

template <class Data, class... Properties> class View {
  using Shape = __shape<Data>;
  static constexpr unsigned Rank = Shape::Rank;

public:
  using value_type = typename Shape::Element;
  using non_const_value_type = std::remove_const_t<value_type>;
  using size_type = size_t;
  using execution_space =
      std::conditional_t<__on_host<Properties...>, Serial, Cuda>;
  using memory_space = typename execution_space::memory_space;
  using array_layout = std::conditional_t<
      __has<LayoutLeft, Properties...>, LayoutLeft,
      std::conditional_t<
          __has<LayoutRight, Properties...>, LayoutRight,
          std::conditional_t<__has<LayoutStride, Properties...>, LayoutStride,
                             typename execution_space::array_layout>>>;
  using HostMirror = View<Data, array_layout, HostSpace>;
  using host_mirror_type = HostMirror;
  using const_type = View;

  View() = default;
  template <class First, class... Extents,
            class = std::enable_if_t<!std::is_same_v<First, View>>>
  KOKKOS_FUNCTION View(const First &, const Extents &...);

  KOKKOS_FUNCTION size_t extent(unsigned axis) const {
    const size_t fixed = Shape::fixed(Rank - 1 - axis);
    return fixed ? fixed : extents_[axis];
  }
  KOKKOS_FUNCTION int extent_int(unsigned axis) const { return extent(axis); }
  KOKKOS_FUNCTION size_t size() const, span() const,
      stride(unsigned axis) const;
  KOKKOS_FUNCTION value_type *data() const { return data_; }
  std::string label() const;
  template <class... Extents> static size_t shmem_size(Extents...);

  template <class... Indices>
  KOKKOS_FUNCTION value_type &operator()(Indices... at) const {
    return data_[offset<0>(at...)];
  }
  KOKKOS_FUNCTION value_type &operator[](size_t i) const { return (*this)(i); }

private:
  template <unsigned Axis> KOKKOS_FUNCTION size_t offset() const { return 0; }
  template <unsigned Axis, class... Rest>
  KOKKOS_FUNCTION size_t offset(size_t i, Rest... rest) const {
    const size_t inner = offset<Axis + 1>(rest...);
    if constexpr (std::is_same_v<array_layout, LayoutLeft>)
      return i + extent(Axis) * inner;
    else if constexpr (std::is_same_v<array_layout, LayoutRight>)
      return i * after<Axis>() + inner;
    else
      return i * stride(Axis) + inner;
  }
  template <unsigned Axis> KOKKOS_FUNCTION size_t after() const {
    if constexpr (Axis + 1 < Rank)
      return extent(Axis + 1) * after<Axis + 1>();
    else
      return 1;
  }

  value_type *data_;
  size_t extents_[Rank ? Rank : 1];
};

template <class T, size_t Rank> struct __pointers {
  using type = typename __pointers<T *, Rank - 1>::type;
};
template <class T> struct __pointers<T, 0> {
  using type = T;
};
template <class V, class... Ranges>
KOKKOS_FUNCTION View<typename __pointers<typename V::value_type,
                                         (std::is_class_v<Ranges> + ...)>::type,
                     LayoutStride, typename V::memory_space>
subview(const V &, Ranges...);

template <class V> typename V::HostMirror create_mirror_view(const V &);
template <class V> typename V::HostMirror create_mirror(const V &);
template <class Space, class V>
typename V::HostMirror create_mirror_view_and_copy(const Space &, const V &);
template <class... Given> void deep_copy(const Given &...);
template <class... Given> void resize(Given &&...);
template <class... Given> void realloc(Given &&...);
template <class... Given> std::string view_alloc(const Given &...);
std::string ViewAllocateWithoutInitializing(const std::string &);
constexpr struct __tag {
  constexpr __tag operator()() const { return {}; }
} WithoutInitializing, AUTO, ALL;
template <class Space = CudaSpace, class... Given>
void *kokkos_malloc(const Given &...);
template <class Space = CudaSpace> void kokkos_free(void *);

using std::make_pair;
using std::pair;
template <class T, size_t N> struct Array {
  T elements[N];
  template <class I> constexpr T &operator[](I i) { return elements[i]; }
  template <class I> constexpr const T &operator[](I i) const {
    return elements[i];
  }
};

template <class Data, class... Properties> struct DualView {
  using t_dev = View<Data, Properties...>;
  using t_host = typename t_dev::HostMirror;
  using t_dev_const = t_dev;
  using t_host_const = t_host;
  using execution_space = typename t_dev::execution_space;
  using memory_space = typename t_dev::memory_space;
  using host_mirror_space = HostSpace;
  template <class... Given> DualView(const Given &...);
  template <class Space = void> void modify() const;
  template <class Space = void> void sync() const;
  void modify_host() const, modify_device() const, sync_host() const,
      sync_device() const;
  template <class... Extents> void resize(Extents...);
  KOKKOS_FUNCTION size_t extent(unsigned axis) const {
    return d_view.extent(axis);
  }
  KOKKOS_FUNCTION const t_dev &view_device() const { return d_view; }
  KOKKOS_FUNCTION const t_host &view_host() const { return h_view; }
  template <class Space> KOKKOS_FUNCTION const auto &view() const {
    if constexpr (__on_host<Space>)
      return h_view;
    else
      return d_view;
  }
  t_dev d_view;
  t_host h_view;
};

template <class Space = Cuda> struct Random_XorShift64 {
  template <class... Range> KOKKOS_FUNCTION unsigned urand(Range...);
  template <class... Range> KOKKOS_FUNCTION uint64_t urand64(Range...);
  template <class... Range> KOKKOS_FUNCTION int rand(Range...);
  template <class... Range> KOKKOS_FUNCTION float frand(Range...);
  template <class... Range> KOKKOS_FUNCTION double drand(Range...);
  template <class... Range> KOKKOS_FUNCTION double normal(Range...);
};
template <class Space = Cuda> struct Random_XorShift64_Pool {
  using generator_type = Random_XorShift64<Space>;
  template <class... Given> Random_XorShift64_Pool(const Given &...);
  KOKKOS_FUNCTION generator_type get_state() const;
  KOKKOS_FUNCTION void free_state(const generator_type &) const;
};
template <class Space = Cuda>
using Random_XorShift1024_Pool = Random_XorShift64_Pool<Space>;
template <class... Given> void fill_random(const Given &...);

template <class T> struct IndexType {};
template <class T> struct Schedule {};
struct ParallelForTag {};
struct ParallelReduceTag {};
struct Static {};
struct Dynamic {};
template <unsigned Threads = 0, unsigned Blocks = 0> struct LaunchBounds {};
enum class Iterate { Default, Left, Right };
template <unsigned N, Iterate Outer = Iterate::Default,
          Iterate Inner = Iterate::Default>
struct Rank {};

template <class... Properties> struct RangePolicy {
  using member_type = int64_t;
  template <class... Given> RangePolicy(const Given &...);
};
template <class... Properties> struct MDRangePolicy {
  using List = std::initializer_list<int64_t>;
  /// The block's shape.
  struct Tile {
    int64_t x, y, z, rest[3];
  } m_tile = {};
  MDRangePolicy(List first, List last) {}
  MDRangePolicy(List first, List last, const Tile &tile) : m_tile(tile) {}
};

/// A block. Its `x` counts a thread's vector lanes, and its `y` the threads.
struct __team {
  KOKKOS_FUNCTION int league_rank() const { return blockIdx.x; }
  KOKKOS_FUNCTION int league_size() const { return gridDim.x; }
  KOKKOS_FUNCTION int team_rank() const { return threadIdx.y; }
  KOKKOS_FUNCTION int team_size() const { return blockDim.y; }
  KOKKOS_FUNCTION void team_barrier() const;
  KOKKOS_FUNCTION Cuda::scratch_memory_space team_scratch(int) const,
      thread_scratch(int) const, team_shmem() const;
};
template <class... Properties> struct TeamPolicy {
  using member_type = __team;
  template <class Size, class Lanes = int>
  TeamPolicy(int64_t, Size threads, Lanes lanes = 1) {
    if constexpr (std::is_integral_v<Size>)
      m_team_size = threads;
    if constexpr (std::is_integral_v<Lanes>)
      m_vector_size = lanes;
  }
  template <class... Given>
  TeamPolicy(const Cuda &, const Given &...given) : TeamPolicy(given...) {}
  template <class... Given> TeamPolicy &set_scratch_size(const Given &...) {
    return *this;
  }
  template <class... Given> int team_size_max(const Given &...) const;
  template <class... Given> int team_size_recommended(const Given &...) const;
  /// Zero where Kokkos chooses.
  int m_team_size = 0, m_vector_size = 0;
};
struct __scope {
  bool leads;
};
KOKKOS_FUNCTION inline __scope PerTeam(const __team &) {
  return {threadIdx.x == 0 && threadIdx.y == 0};
}
KOKKOS_FUNCTION inline __scope PerThread(const __team &) {
  return {threadIdx.x == 0};
}
size_t PerTeam(size_t bytes), PerThread(size_t bytes);
template <class F, class... Result>
KOKKOS_FUNCTION void single(__scope scope, const F &body, Result &...result) {
  if (scope.leads)
    body(result...);
}

struct __nested {
  int64_t first, last, step;
};
#define __CUDALINT_NESTED(Name, lane, lanes)                                   \
  KOKKOS_FUNCTION inline __nested Name(const __team &, int64_t first,          \
                                       int64_t last) {                         \
    return {first + (lane), last, lanes};                                      \
  }                                                                            \
  KOKKOS_FUNCTION inline __nested Name(const __team &team, int64_t count) {    \
    return Name(team, 0, count);                                               \
  }
__CUDALINT_NESTED(TeamThreadRange, threadIdx.y, blockDim.y)
__CUDALINT_NESTED(ThreadVectorRange, threadIdx.x, blockDim.x)
__CUDALINT_NESTED(TeamVectorRange, threadIdx.y * blockDim.x + threadIdx.x,
                  blockDim.x * blockDim.y)
#undef __CUDALINT_NESTED

struct __result {
  template <class T> KOKKOS_FUNCTION operator T &() const;
};
template <class T> struct __reducer {
  using value_type = T;
  T &value;
  KOKKOS_FUNCTION __reducer(T &value) : value(value) {}
};
template <class T, class = void> using Sum = __reducer<T>;
template <class T, class = void> using Prod = __reducer<T>;
template <class T, class = void> using Min = __reducer<T>;
template <class T, class = void> using Max = __reducer<T>;
template <class T> KOKKOS_FUNCTION T &__value(T &result) { return result; }
template <class T> KOKKOS_FUNCTION T &__value(__reducer<T> &result) {
  return result.value;
}

template <class F>
KOKKOS_FUNCTION void parallel_for(__nested range, const F &body) {
  for (int64_t i = range.first; i < range.last; i += range.step)
    body(i);
}
template <class F, class Result>
KOKKOS_FUNCTION void parallel_reduce(__nested range, const F &body,
                                     Result &&result) {
  for (int64_t i = range.first; i < range.last; i += range.step)
    body(i, __value(result));
}
template <class F>
KOKKOS_FUNCTION void parallel_scan(__nested range, const F &body) {
  for (int64_t i = range.first; i < range.last; i += range.step)
    body(i, __result(), true);
}

/// A template's members get their bodies only if something calls them.
template <class F, class = void> struct __caller {
  static void instantiate() {}
};
template <class F> struct __caller<F, std::void_t<decltype(&F::operator())>> {
  static void instantiate() { [[maybe_unused]] auto call = &F::operator(); }
};

/// The same for an operator that is a template over the tag in the policy.
template <class... Given, class F>
auto __attempt(const F &f, int) -> decltype(void(f(Given()...))) {
  f(Given()...);
}
template <class..., class F> void __attempt(const F &, long) {}
template <class F, class Other> void __call_tags(const F &, const Other &) {}
template <class F, template <class...> class Policy, class... Tags,
          class Item = typename Policy<Tags...>::member_type>
void __call_tags(const F &f, const Policy<Tags...> &) {
  ((__attempt<Tags, Item>(f, 0), __attempt<Tags, Item, __result>(f, 0)), ...);
}
template <class F, class... Given>
void __instantiate(const F &f, const Given &...given) {
  __caller<F>::instantiate();
  (__call_tags(f, given), ...);
}
#define __CUDALINT_LAUNCHER(name)                                              \
  template <class... Given>                                                    \
  std::enable_if_t<!__has<__nested, std::decay_t<Given>...>> name(             \
      Given &&...given) {                                                      \
    (__instantiate(given, given...), ...);                                     \
  }
__CUDALINT_LAUNCHER(parallel_for)
__CUDALINT_LAUNCHER(parallel_reduce)
__CUDALINT_LAUNCHER(parallel_scan)
#undef __CUDALINT_LAUNCHER

#define __CUDALINT_ATOMIC(name)                                                \
  template <class T, class... Values>                                          \
  KOKKOS_FUNCTION T atomic_##name(T *, const Values &...);
__CUDALINT_ATOMIC(add)
__CUDALINT_ATOMIC(sub)
__CUDALINT_ATOMIC(min)
__CUDALINT_ATOMIC(max)
__CUDALINT_ATOMIC(inc)
__CUDALINT_ATOMIC(increment)
__CUDALINT_ATOMIC(fetch_add)
__CUDALINT_ATOMIC(exchange)
__CUDALINT_ATOMIC(compare_exchange)
using std::abs, std::cos, std::exp, std::fabs, std::floor, std::log, std::pow,
    std::sin, std::sqrt, ::min, ::max;
#undef __CUDALINT_ATOMIC

} // namespace Kokkos
