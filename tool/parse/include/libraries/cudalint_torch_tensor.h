// Tensors, their options and the operations on them. An operation takes any
// arguments, as only the type of its result matters here.

namespace c10 {

using DeviceIndex = int8_t;
enum class DeviceType : int8_t { CPU, CUDA, Meta };
constexpr DeviceType kCPU = DeviceType::CPU, kCUDA = DeviceType::CUDA,
                     kMeta = DeviceType::Meta;
std::string DeviceTypeName(DeviceType, bool lowerCase = false);
enum class Layout : int8_t { Strided, Sparse };
constexpr Layout kStrided = Layout::Strided, kSparse = Layout::Sparse;
enum class MemoryFormat : int8_t {
  Contiguous,
  Preserve,
  ChannelsLast,
  ChannelsLast3d
};

struct Device {
  Device(DeviceType, DeviceIndex = -1);
  Device(const std::string &);
  DeviceType type() const;
  DeviceIndex index() const;
  bool is_cuda() const, is_cpu() const, has_index() const;
  bool operator==(const Device &) const, operator!=(const Device &) const;
  std::string str() const;
  DeviceType type_;
  DeviceIndex index_;
};
std::ostream &operator<<(std::ostream &, const Device &);

/// What `dtype()` and the older `type()` give.
struct TypeMeta {
  ScalarType toScalarType() const, scalarType() const;
  size_t itemsize() const;
  bool is_cuda() const;
  bool operator==(const TypeMeta &) const, operator!=(const TypeMeta &) const;
  int16_t index_;
};
bool operator==(TypeMeta, ScalarType), operator==(ScalarType, TypeMeta);
bool operator!=(TypeMeta, ScalarType), operator!=(ScalarType, TypeMeta);
std::ostream &operator<<(std::ostream &, TypeMeta);
ScalarType __scalar_type(ScalarType), __scalar_type(TypeMeta),
    typeMetaToScalarType(TypeMeta);

struct TensorOptions {
  TensorOptions();
  TensorOptions(ScalarType);
  TensorOptions(TypeMeta);
  TensorOptions(Device);
  TensorOptions(DeviceType);
  TensorOptions(Layout);
  TypeMeta dtype() const;
  Device device() const;
  template <class T> TensorOptions dtype(const T &) const;
  template <class T> TensorOptions dtype() const;
  template <class... Given> TensorOptions device(const Given &...) const;
  TensorOptions layout(Layout) const, memory_format(MemoryFormat) const;
  TensorOptions requires_grad(bool) const, pinned_memory(bool) const;
  int64_t packed_;
};
std::ostream &operator<<(std::ostream &, const TensorOptions &);
TensorOptions dtype(TensorOptions), device(Device), requires_grad(bool = true);

#define __CUDALINT_GUARD(Name)                                                 \
  struct Name {                                                                \
    template <class... Given> explicit Name(const Given &...);                 \
    ~Name();                                                                   \
    void set_index(DeviceIndex), set_device(Device);                           \
  };
__CUDALINT_GUARD(DeviceGuard)
__CUDALINT_GUARD(OptionalDeviceGuard)
__CUDALINT_GUARD(NoGradGuard)
__CUDALINT_GUARD(AutoGradMode)
__CUDALINT_GUARD(InferenceMode)
struct GradMode {
  static bool is_enabled();
};

} // namespace c10

namespace at {

class Tensor;
using TensorBase = Tensor;
using TensorList = ArrayRef<Tensor>;

namespace indexing {
constexpr std::nullopt_t None = std::nullopt;
constexpr struct EllipsisIndexType {
} Ellipsis;
struct Slice {
  template <class... Bounds> Slice(const Bounds &...);
};
struct TensorIndex {
  template <class T> TensorIndex(const T &);
};
} // namespace indexing

// A list in braces deduces no type, so it needs an overload of its own.
#define __CUDALINT_OVERLOADS(Result, name, qualifier)                          \
  template <class... Given> Result name(const Given &...) qualifier;           \
  template <class... Given>                                                    \
  Result name(IntArrayRef, const Given &...) qualifier;
#define __CUDALINT_METHOD(name) __CUDALINT_OVERLOADS(Tensor, name, const)
#define __CUDALINT_IN_PLACE(name) __CUDALINT_OVERLOADS(Tensor &, name, const)
#define __CUDALINT_FUNCTION(name)                                              \
  __CUDALINT_OVERLOADS(Tensor, name, )                                         \
  template <class... Given>                                                    \
  Tensor name(const Tensor &, IntArrayRef, const Given &...);

// clang-format off
#define __CUDALINT_OPERATIONS(F) \
  F(abs) F(acos) F(add) F(addcmul) F(all) F(amax) F(amin) F(any) F(argmax) \
  F(argmin) F(argsort) F(as_strided) F(asin) F(atan) F(atan2) F(bitwise_and) \
  F(bitwise_not) F(bitwise_or) F(bmm) F(ceil) F(clamp) F(clamp_max) \
  F(clamp_min) F(clone) F(cos) F(count_nonzero) F(cross) F(cumprod) \
  F(cumsum) F(detach) F(diag) F(diagonal) F(div) F(dot) F(eq) F(exp) \
  F(flatten) F(flip) F(floor) F(floor_divide) F(fmod) F(gather) F(ge) F(gt) \
  F(index_select) F(inverse) F(isfinite) F(isinf) F(isnan) F(le) F(log) \
  F(log2) F(log_softmax) F(logical_and) F(logical_not) F(logical_or) F(lt) \
  F(masked_fill) F(masked_select) F(matmul) F(maximum) F(mean) F(minimum) \
  F(mm) F(movedim) F(mul) F(narrow) F(ne) F(neg) F(nonzero) F(norm) \
  F(permute) F(pow) F(prod) F(reciprocal) F(relu) F(remainder) \
  F(repeat_interleave) F(reshape) F(roll) F(round) F(rsqrt) F(scatter) \
  F(scatter_add) F(select) F(sigmoid) F(sign) F(sin) F(slice) F(softmax) \
  F(sqrt) F(square) F(squeeze) F(sub) F(sum) F(t) F(tanh) F(tile) \
  F(bernoulli) F(multinomial) F(transpose) F(tril) F(triu) F(unsqueeze) F(where)
#define __CUDALINT_CONVERSIONS(F) \
  F(coalesce) F(cpu) F(cuda) F(expand) F(expand_as) F(grad) F(indices) \
  F(new_empty) F(new_full) F(new_ones) F(new_zeros) F(pin_memory) F(repeat) \
  F(reshape_as) F(to) F(toType) F(type_as) F(unflatten) F(unfold) F(values) \
  F(view) F(view_as) F(contiguous)
#define __CUDALINT_UPDATES(F) \
  F(add_) F(clamp_) F(clamp_max_) F(clamp_min_) F(copy_) F(div_) F(fill_) \
  F(index_add_) F(index_copy_) F(index_fill_) F(masked_fill_) F(mul_) \
  F(normal_) F(requires_grad_) F(resize_) F(resize_as_) F(scatter_) \
  F(scatter_add_) F(set_) F(set_requires_grad) F(squeeze_) F(sub_) \
  F(transpose_) F(uniform_) F(unsqueeze_) F(zero_)
#define __CUDALINT_FACTORIES(F) \
  F(addmm) F(arange) F(bincount) F(cumsum_out) F(empty) F(empty_like) \
  F(empty_strided) F(eye) F(full) F(full_like) F(linspace) F(ones) \
  F(ones_like) F(rand) F(rand_like) F(randint) F(randn) F(randn_like) \
  F(randperm) F(scalar_tensor) F(searchsorted) F(sum_out) F(zeros) \
  F(zeros_like) F(sparse_coo_tensor)
// clang-format on

using __TensorPair = std::tuple<Tensor, Tensor>;

class Tensor {
public:
  int64_t size(int64_t axis) const, stride(int64_t axis) const,
      sym_size(int64_t axis) const;
  int64_t dim() const, ndimension() const, numel() const, element_size() const,
      storage_offset() const;
  size_t nbytes() const, itemsize() const;
  IntArrayRef sizes() const, strides() const, sym_sizes() const;
  bool defined() const, is_cuda() const, is_cpu() const, is_sparse() const,
      is_pinned() const, is_meta() const, is_privateuseone() const;
  bool is_floating_point() const, is_complex() const, requires_grad() const;
  bool is_contiguous(MemoryFormat = MemoryFormat::Contiguous) const;
  bool equal(const Tensor &) const, is_same(const Tensor &) const;
  ScalarType scalar_type() const;
  TypeMeta dtype() const, type() const;
  Device device() const;
  DeviceIndex get_device() const;
  Layout layout() const;
  MemoryFormat suggest_memory_format() const;
  TensorOptions options() const;
  std::string toString() const;
  void reset();

  template <class T = void> T *data_ptr() const;
  template <class T = void> T *mutable_data_ptr() const;
  template <class T = void> const T *const_data_ptr() const;
  template <class T> T *data() const;
  Tensor data() const;
  template <class T = Scalar> T item() const;

  template <class T, size_t N> TensorAccessor<T, N> accessor() const;
  template <class T, size_t N, template <class> class Traits = DefaultPtrTraits,
            class Index = int64_t>
  PackedTensorAccessor<T, N, Traits, Index> packed_accessor() const;
  template <class T, size_t N, template <class> class Traits = DefaultPtrTraits,
            class Index = int64_t>
  PackedTensorAccessor<T, N, Traits, Index> generic_packed_accessor() const;
  template <class T, size_t N, template <class> class Traits = DefaultPtrTraits>
  PackedTensorAccessor32<T, N, Traits> packed_accessor32() const;
  template <class T, size_t N, template <class> class Traits = DefaultPtrTraits>
  PackedTensorAccessor64<T, N, Traits> packed_accessor64() const;

  __CUDALINT_OPERATIONS(__CUDALINT_METHOD)
  __CUDALINT_CONVERSIONS(__CUDALINT_METHOD)
  __CUDALINT_UPDATES(__CUDALINT_IN_PLACE)
  Tensor min() const, max() const;
  __TensorPair min(int64_t, bool = false) const,
      max(int64_t, bool = false) const;
  __CUDALINT_OVERLOADS(__TensorPair, sort, const)
  __CUDALINT_OVERLOADS(__TensorPair, topk, const)
  __CUDALINT_OVERLOADS(std::vector<Tensor>, split, const)
  __CUDALINT_OVERLOADS(std::vector<Tensor>, chunk, const)
  __CUDALINT_OVERLOADS(std::vector<Tensor>, unbind, const)
  Tensor index(std::initializer_list<indexing::TensorIndex>) const;
  template <class T>
  Tensor &index_put_(std::initializer_list<indexing::TensorIndex>,
                     const T &) const;
  template <class T> Tensor operator[](const T &) const;
  Tensor &operator=(Scalar) &&;
  Tensor operator-() const, operator~() const;

private:
  void *impl_ = nullptr;
};
std::ostream &operator<<(std::ostream &, const Tensor &);

#define __CUDALINT_COMPARISON(op)                                              \
  Tensor operator op(const Tensor &, const Tensor &);                          \
  Tensor operator op(const Tensor &, const Scalar &);                          \
  Tensor operator op(const Scalar &, const Tensor &);
#define __CUDALINT_ARITHMETIC(op)                                              \
  __CUDALINT_COMPARISON(op)                                                    \
  Tensor &operator op## = (const Tensor &, const Tensor &);                    \
  Tensor &operator op## = (const Tensor &, const Scalar &);
__CUDALINT_ARITHMETIC(+)
__CUDALINT_ARITHMETIC(-)
__CUDALINT_ARITHMETIC(*)
__CUDALINT_ARITHMETIC(/)
__CUDALINT_ARITHMETIC(%)
__CUDALINT_ARITHMETIC(&)
__CUDALINT_ARITHMETIC(|)
__CUDALINT_COMPARISON(==)
__CUDALINT_COMPARISON(!=)
__CUDALINT_COMPARISON(<)
__CUDALINT_COMPARISON(<=)
__CUDALINT_COMPARISON(>)
__CUDALINT_COMPARISON(>=)

// These take a tensor first, so that none hides a function on numbers.
#define __CUDALINT_ON_TENSOR(name)                                             \
  template <class... Given> Tensor name(const Tensor &, const Given &...);     \
  template <class... Given>                                                    \
  Tensor name(const Tensor &, IntArrayRef, const Given &...);
__CUDALINT_OPERATIONS(__CUDALINT_ON_TENSOR)
__CUDALINT_FACTORIES(__CUDALINT_FUNCTION)
Tensor min(const Tensor &), min(const Tensor &, const Tensor &);
Tensor max(const Tensor &), max(const Tensor &, const Tensor &);
__TensorPair min(const Tensor &, int64_t, bool = false),
    max(const Tensor &, int64_t, bool = false);
template <class... Given> __TensorPair sort(const Tensor &, const Given &...);
template <class... Given> __TensorPair topk(const Tensor &, const Given &...);
Tensor cat(TensorList, int64_t axis = 0), stack(TensorList, int64_t axis = 0);
template <class... Given>
Tensor from_blob(const void *, IntArrayRef, const Given &...);
template <class... Given>
Tensor from_blob(const void *, IntArrayRef, IntArrayRef, const Given &...);
template <class T> Tensor tensor(const T &, TensorOptions = {});
template <class T> Tensor tensor(std::initializer_list<T>, TensorOptions = {});
std::optional<Device> device_of(const Tensor &);

using CheckedFrom = const char *;
struct TensorArg {
  TensorArg(const Tensor &, const char *name, int position);
  const Tensor *operator->() const, &operator*() const;
};
void checkAllSameGPU(CheckedFrom, ArrayRef<TensorArg>),
    checkAllSameType(CheckedFrom, ArrayRef<TensorArg>),
    checkAllContiguous(CheckedFrom, ArrayRef<TensorArg>);
void checkSameGPU(CheckedFrom, TensorArg, TensorArg),
    checkSameType(CheckedFrom, TensorArg, TensorArg),
    checkContiguous(CheckedFrom, TensorArg);
void checkDim(CheckedFrom, TensorArg, int64_t),
    checkScalarType(CheckedFrom, TensorArg, ScalarType);

struct Context {
  void alertNotDeterministic(std::string_view);
  bool deterministicAlgorithms() const;
};
Context &globalContext();

} // namespace at
