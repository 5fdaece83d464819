// What makes functions known to Python and to autograd.

namespace c10 {
struct IValue {
  IValue();
  template <class T> IValue(const T &);
  template <class T> T to() const;
  template <class T> std::optional<T> toOptional() const;
  template <class T> intrusive_ptr<T> toCustomClass() const;
  at::Tensor toTensor() const;
  int64_t toInt() const;
  double toDouble() const;
  bool toBool() const, isNone() const;
  std::vector<int64_t> toIntVector() const;
};

template <class Signature> struct TypedOperatorHandle;
template <class Result, class... Parameters>
struct TypedOperatorHandle<Result(Parameters...)> {
  Result call(Parameters...) const;
};
struct OperatorHandle {
  template <class Signature> TypedOperatorHandle<Signature> typed() const;
};
struct Dispatcher {
  static Dispatcher &singleton();
  OperatorHandle findSchemaOrThrow(const char *name, const char *overload);
};

/// Takes any registration.
struct __registry {
  template <class... Given> __registry(Given &&...) {}
  template <class... Given> __registry &def(Given &&...) { return *this; }
  template <class... Given> __registry &op(Given &&...) { return *this; }
  template <class... Given> __registry &impl(Given &&...) { return *this; }
  template <class... Given> __registry &def_readwrite(Given &&...) {
    return *this;
  }
  template <class... Given> __registry &def_readonly(Given &&...) {
    return *this;
  }
  template <class... Given> __registry &def_static(Given &&...) {
    return *this;
  }
  template <class... Given> __registry &value(Given &&...) { return *this; }
  template <class T> __registry class_(const std::string &) { return *this; }
  __registry &export_values(), &attr(const char *), &doc();
};
} // namespace c10

namespace torch {
using Library = __registry;
using RegisterOperators = __registry;
using CustomClassHolder = intrusive_ptr_target;
template <class...> using class_ = __registry;
template <class...> __registry init() { return {}; }

namespace autograd {
using Variable = Tensor;
using variable_list = std::vector<Tensor>;
using tensor_list = variable_list;
struct AutogradContext {
  std::unordered_map<std::string, IValue> saved_data;
  void save_for_backward(variable_list), set_materialize_grads(bool);
  void mark_dirty(const variable_list &),
      mark_non_differentiable(const variable_list &);
  variable_list get_saved_variables() const;
  bool needs_input_grad(size_t) const;
};
template <class T> struct Function {
  template <class Self = T, class... Given>
  static auto apply(Given &&...given)
      -> decltype(Self::forward(nullptr, given...));
};
void increment_version(const Tensor &);
} // namespace autograd

namespace cuda {
bool is_available();
size_t device_count();
void synchronize(int64_t device = -1);
} // namespace cuda
} // namespace torch

#define __CUDALINT_JOIN(a, b) a##b
#define __CUDALINT_REGISTER(number, m)                                         \
  static void __CUDALINT_JOIN(__register, number)(::c10::__registry & m)
#define TORCH_LIBRARY(name, m) __CUDALINT_REGISTER(__COUNTER__, m)
#define TORCH_LIBRARY_FRAGMENT TORCH_LIBRARY
#define TORCH_LIBRARY_IMPL(name, key, m) TORCH_LIBRARY(name, m)
#define TORCH_FN(function) function
#define TORCH_SELECTIVE_NAME(name) name
#define TORCH_SELECTIVE_SCHEMA(schema) schema
