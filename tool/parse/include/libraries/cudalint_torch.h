// Stands in for PyTorch's headers. It declares what extensions use, and defines
// only what a kernel needs. nvcc compiles it too, as part of a bundle.

#pragma once
#pragma GCC system_header

#include <algorithm>
#include <array>
#include <cassert>
#include <cfloat>
#include <climits>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <functional>
#include <iostream>
#include <limits>
#include <map>
#include <memory>
#include <numeric>
#include <optional>
#include <sstream>
#include <stdexcept>
#include <string>
#include <tuple>
#include <unordered_map>
#include <vector>

#define TORCH_VERSION_MAJOR 2
#define TORCH_VERSION_MINOR 9
#define TORCH_VERSION_PATCH 0

#define C10_HOST __host__
#define C10_DEVICE __device__
#define C10_HOST_DEVICE __host__ __device__
#define C10_RESTRICT __restrict__
#define C10_ALWAYS_INLINE inline
#define C10_UNUSED [[maybe_unused]]
#define C10_API
#define TORCH_API
#define C10_LIKELY(condition) (condition)
#define C10_UNLIKELY(condition) (condition)
#define C10_WARP_SIZE 32
#define C10_LAUNCH_BOUNDS_0 __launch_bounds__(256, 4)
#define C10_LAUNCH_BOUNDS_1(threads) __launch_bounds__(threads)
#define C10_LAUNCH_BOUNDS_2(threads, blocks) __launch_bounds__(threads, blocks)
#define CUDA_KERNEL_ASSERT(condition) assert(condition)

namespace c10 {
template <class... Parts> std::string str(const Parts &...);
template <class... Parts> [[noreturn]] void __raise(const Parts &...);
struct Error : std::exception {};
std::ostream &__log();

using std::make_optional;
using std::nullopt;
using std::nullopt_t;
using std::optional;
using std::string_view;
} // namespace c10

#define TORCH_CHECK(condition, ...)                                            \
  if (!(condition)) {                                                          \
    ::c10::__raise(__VA_ARGS__);                                               \
  }
#define TORCH_CHECK_ARG TORCH_CHECK
#define TORCH_CHECK_INDEX TORCH_CHECK
#define TORCH_CHECK_NOT_IMPLEMENTED TORCH_CHECK
#define TORCH_CHECK_TYPE TORCH_CHECK
#define TORCH_CHECK_VALUE TORCH_CHECK
#define TORCH_INTERNAL_ASSERT TORCH_CHECK
#define TORCH_INTERNAL_ASSERT_DEBUG_ONLY TORCH_CHECK
#define TORCH_CHECK_EQ(a, b) TORCH_CHECK((a) == (b))
#define TORCH_CHECK_NE(a, b) TORCH_CHECK((a) != (b))
#define TORCH_CHECK_LT(a, b) TORCH_CHECK((a) < (b))
#define TORCH_CHECK_LE(a, b) TORCH_CHECK((a) <= (b))
#define TORCH_CHECK_GT(a, b) TORCH_CHECK((a) > (b))
#define TORCH_CHECK_GE(a, b) TORCH_CHECK((a) >= (b))
#define AT_ASSERT(...)                                                         \
  do {                                                                         \
    TORCH_CHECK(__VA_ARGS__)                                                   \
  } while (false)
#define AT_ASSERTM AT_ASSERT
#define AT_ERROR(...) ::c10::__raise(__VA_ARGS__)
#define TORCH_WARN(...) ::c10::str(__VA_ARGS__);
#define TORCH_WARN_ONCE TORCH_WARN
#ifndef LOG
#define LOG(level) ::c10::__log()
#define LOG_IF(level, condition) (void(condition), ::c10::__log())
#define VLOG(level) ::c10::__log()
#endif

namespace at {
using namespace c10;
}
namespace torch {
using namespace at;
}

#include <cudalint_torch_containers.h>
#include <cudalint_torch_numbers.h>

#include <cudalint_torch_accessors.h>
#include <cudalint_torch_dispatch.h>
#include <cudalint_torch_tensor.h>

#include <cudalint_torch_bindings.h>
