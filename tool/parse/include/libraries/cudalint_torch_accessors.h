// Accessors have the members and the layout of PyTorch's own, so that one model
// serves both, and a kernel is launched with the same bytes.

namespace at {

template <class T> struct DefaultPtrTraits {
  using PtrType = T *;
};
template <class T> struct RestrictPtrTraits {
  using PtrType = T *__restrict__;
};

#define __CUDALINT_ACCESSOR                                                    \
  using PtrType = typename Traits<T>::PtrType;                                 \
  C10_HOST_DEVICE Index size(Index axis) const { return sizes_[axis]; }        \
  C10_HOST_DEVICE Index stride(Index axis) const { return strides_[axis]; }    \
  C10_HOST_DEVICE T *data() const { return data_; }                            \
  C10_HOST_DEVICE decltype(auto) operator[](Index i) const {                   \
    if constexpr (N == 1)                                                      \
      return data_[strides_[0] * i];                                           \
    else                                                                       \
      return TensorAccessor<T, N - 1, Traits, Index>{                          \
          data_ + strides_[0] * i, sizes_ + 1, strides_ + 1};                  \
  }                                                                            \
  PtrType data_;

template <class T, size_t N, template <class> class Traits = DefaultPtrTraits,
          class Index = int64_t>
struct TensorAccessor {
  __CUDALINT_ACCESSOR
  const Index *sizes_, *strides_;
};

template <class T, size_t N, template <class> class Traits = DefaultPtrTraits,
          class Index = int64_t>
struct GenericPackedTensorAccessor {
  __CUDALINT_ACCESSOR
  Index sizes_[N], strides_[N];
  template <class Given>
  GenericPackedTensorAccessor(T *, const Given *sizes, const Given *strides);
  GenericPackedTensorAccessor transpose(Index, Index) const;
};
#undef __CUDALINT_ACCESSOR

template <class T, size_t N, template <class> class Traits = DefaultPtrTraits,
          class Index = int64_t>
using PackedTensorAccessor = GenericPackedTensorAccessor<T, N, Traits, Index>;
template <class T, size_t N, template <class> class Traits = DefaultPtrTraits>
using PackedTensorAccessor32 = PackedTensorAccessor<T, N, Traits, int32_t>;
template <class T, size_t N, template <class> class Traits = DefaultPtrTraits>
using PackedTensorAccessor64 = PackedTensorAccessor<T, N, Traits, int64_t>;

} // namespace at
