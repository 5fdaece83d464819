// The types of a tensor's elements.

#include <cuda_bf16.h>
#include <cuda_fp16.h>

namespace c10 {

#define __CUDALINT_MIXED(T, op, Other, Result)                                 \
  inline C10_HOST_DEVICE Result operator op(T a, Other b) {                    \
    return static_cast<Result>(a) op static_cast<Result>(b);                   \
  }                                                                            \
  inline C10_HOST_DEVICE Result operator op(Other a, T b) {                    \
    return static_cast<Result>(a) op static_cast<Result>(b);                   \
  }
#define __CUDALINT_OPERATOR(T, op)                                             \
  inline C10_HOST_DEVICE T operator op(const T &a, const T &b) {               \
    return float(a) op float(b);                                               \
  }                                                                            \
  inline C10_HOST_DEVICE T &operator op## = (T & a, const T &b) {              \
    return a = a op b;                                                         \
  }                                                                            \
  __CUDALINT_MIXED(T, op, float, float)                                        \
  __CUDALINT_MIXED(T, op, double, double)                                      \
  __CUDALINT_MIXED(T, op, int, T)                                              \
  __CUDALINT_MIXED(T, op, int64_t, T)
// PyTorch's builds turn CUDA's own operators off, which would be as good a
// match.
#define __CUDALINT_COMPARE(T, op)                                              \
  inline C10_HOST_DEVICE bool operator op(const T &a, const T &b) {            \
    return float(a) op float(b);                                               \
  }                                                                            \
  template <class N, class = std::enable_if_t<std::is_arithmetic_v<N>>>        \
  C10_HOST_DEVICE bool operator op(const T &a, N b) {                          \
    return float(a) op b;                                                      \
  }                                                                            \
  template <class N, class = std::enable_if_t<std::is_arithmetic_v<N>>>        \
  C10_HOST_DEVICE bool operator op(N a, const T &b) {                          \
    return a op float(b);                                                      \
  }
#define __CUDALINT_SHORT_FLOAT(T, Native)                                      \
  struct alignas(2) T {                                                        \
    unsigned short x;                                                          \
    T() = default;                                                             \
    C10_HOST_DEVICE T(const Native &value) : x(Native##_raw(value).x) {}       \
    C10_HOST_DEVICE T(float value) : T(Native(value)) {}                       \
    C10_HOST_DEVICE operator Native() const { return Native##_raw{x}; }        \
    C10_HOST_DEVICE operator float() const { return operator Native(); }       \
  };                                                                           \
  inline C10_HOST_DEVICE T operator-(const T &a) { return -float(a); }         \
  __CUDALINT_OPERATOR(T, +)                                                    \
  __CUDALINT_OPERATOR(T, -)                                                    \
  __CUDALINT_OPERATOR(T, *)                                                    \
  __CUDALINT_OPERATOR(T, /)                                                    \
  __CUDALINT_COMPARE(T, <)                                                     \
  __CUDALINT_COMPARE(T, <=)                                                    \
  __CUDALINT_COMPARE(T, >)                                                     \
  __CUDALINT_COMPARE(T, >=)                                                    \
  __CUDALINT_COMPARE(T, ==)                                                    \
  __CUDALINT_COMPARE(T, !=)
__CUDALINT_SHORT_FLOAT(Half, __half)
__CUDALINT_SHORT_FLOAT(BFloat16, __nv_bfloat16)
#undef __CUDALINT_SHORT_FLOAT
#undef __CUDALINT_OPERATOR
#undef __CUDALINT_MIXED
#undef __CUDALINT_COMPARE

#define __CUDALINT_BYTE_FLOAT(T)                                               \
  struct T {                                                                   \
    uint8_t x;                                                                 \
    T() = default;                                                             \
    C10_HOST_DEVICE T(float);                                                  \
    C10_HOST_DEVICE operator float() const;                                    \
  };
__CUDALINT_BYTE_FLOAT(Float8_e4m3fn)
__CUDALINT_BYTE_FLOAT(Float8_e5m2)
#undef __CUDALINT_BYTE_FLOAT

template <class T> struct alignas(2 * sizeof(T)) complex {
  using value_type = T;
  T real_ = T(0), imag_ = T(0);
  complex() = default;
  constexpr complex(T re, T im = T(0)) : real_(re), imag_(im) {}
  constexpr T real() const { return real_; }
  constexpr T imag() const { return imag_; }
  friend constexpr complex operator+(complex a, complex b) {
    return {a.real_ + b.real_, a.imag_ + b.imag_};
  }
  friend constexpr complex operator-(complex a, complex b) {
    return {a.real_ - b.real_, a.imag_ - b.imag_};
  }
  friend constexpr complex operator*(complex a, complex b) {
    return {a.real_ * b.real_ - a.imag_ * b.imag_,
            a.real_ * b.imag_ + a.imag_ * b.real_};
  }
  constexpr complex &operator+=(complex b) { return *this = *this + b; }
  constexpr complex &operator-=(complex b) { return *this = *this - b; }
  constexpr complex &operator*=(complex b) { return *this = *this * b; }
};

#define __CUDALINT_ELEMENTS(EACH)                                              \
  EACH(uint8_t, Byte)                                                          \
  EACH(int8_t, Char)                                                           \
  EACH(int16_t, Short)                                                         \
  EACH(int, Int)                                                               \
  EACH(int64_t, Long)                                                          \
  EACH(Half, Half)                                                             \
  EACH(float, Float)                                                           \
  EACH(double, Double)                                                         \
  EACH(complex<Half>, ComplexHalf)                                             \
  EACH(complex<float>, ComplexFloat)                                           \
  EACH(complex<double>, ComplexDouble)                                         \
  EACH(bool, Bool)                                                             \
  EACH(BFloat16, BFloat16)                                                     \
  EACH(Float8_e5m2, Float8_e5m2)                                               \
  EACH(Float8_e4m3fn, Float8_e4m3fn)                                           \
  EACH(uint16_t, UInt16)                                                       \
  EACH(uint32_t, UInt32)                                                       \
  EACH(uint64_t, UInt64)

#define __CUDALINT_ENUMERATOR(Type, Name) Name,
enum class ScalarType : int8_t {
  __CUDALINT_ELEMENTS(__CUDALINT_ENUMERATOR) Undefined
};
std::ostream &operator<<(std::ostream &, ScalarType);
const char *toString(ScalarType);
size_t elementSize(ScalarType);
bool isFloatingType(ScalarType), isIntegralType(ScalarType, bool = false);

template <class T> struct CppTypeToScalarType;
template <ScalarType> struct __element;
#define __CUDALINT_MAPPING(Type, Name)                                         \
  constexpr ScalarType k##Name = ScalarType::Name;                             \
  template <>                                                                  \
  struct CppTypeToScalarType<Type>                                             \
      : std::integral_constant<ScalarType, k##Name> {};                        \
  template <> struct __element<k##Name> {                                      \
    using type = Type;                                                         \
  };
__CUDALINT_ELEMENTS(__CUDALINT_MAPPING)
#undef __CUDALINT_MAPPING
#undef __CUDALINT_ENUMERATOR
#undef __CUDALINT_ELEMENTS

namespace impl {
template <ScalarType T> using ScalarTypeToCPPType = __element<T>;
template <ScalarType T>
using ScalarTypeToCPPTypeT = typename __element<T>::type;
} // namespace impl

struct Scalar {
  Scalar();
  template <class T, class = std::enable_if_t<std::is_convertible_v<T, double>>>
  Scalar(T);
  template <class T> T to() const;
  float toFloat() const;
  double toDouble() const;
  int toInt() const;
  int64_t toLong() const;
  bool toBool() const;
  double value_;
};

} // namespace c10

namespace at {

template <class T>
using opmath_type =
    std::conditional_t<std::is_class_v<T> && sizeof(T) <= 2, float, T>;
template <class T, bool OnGpu>
using acc_type =
    std::conditional_t<std::is_integral_v<T> && !std::is_same_v<T, bool>,
                       int64_t,
                       std::conditional_t<std::is_same_v<T, float> && !OnGpu,
                                          double, opmath_type<T>>>;

template <class T> constexpr T ceil_div(T a, T b) { return (a + b - 1) / b; }
template <class T> constexpr T round_up(T a, T b) { return ceil_div(a, b) * b; }

} // namespace at

namespace torch {
using Dtype = ScalarType;
constexpr Dtype kUInt8 = kByte, kInt8 = kChar, kInt16 = kShort, kInt32 = kInt,
                kInt64 = kLong, kFloat16 = kHalf, kFloat32 = kFloat,
                kFloat64 = kDouble;
constexpr Dtype kU8 = kByte, kI8 = kChar, kI16 = kShort, kI32 = kInt,
                kI64 = kLong, kF16 = kHalf, kF32 = kFloat, kF64 = kDouble;
} // namespace torch
