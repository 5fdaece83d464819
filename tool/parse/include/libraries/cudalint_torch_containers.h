// Lists, ranges and owning pointers.

namespace c10 {

template <class T> class ArrayRef {
public:
  using value_type = T;
  using iterator = const T *;
  using const_iterator = const T *;

  ArrayRef();
  ArrayRef(const T &only);
  ArrayRef(const T *first, size_t count);
  ArrayRef(const T *first, const T *last);
  ArrayRef(const std::initializer_list<T> &);
  template <class A> ArrayRef(const std::vector<T, A> &);
  template <size_t N> ArrayRef(const std::array<T, N> &);
  template <size_t N> ArrayRef(const T (&)[N]);

  const T *begin() const, *end() const, *data() const;
  const T &front() const, &back() const, &at(size_t) const;
  const T &operator[](size_t) const;
  size_t size() const;
  bool empty() const, equals(ArrayRef) const;
  ArrayRef slice(size_t first, size_t count = 0) const;
  std::vector<T> vec() const;
  friend bool operator==(ArrayRef a, ArrayRef b) { return a.equals(b); }
  friend bool operator!=(ArrayRef a, ArrayRef b) { return !a.equals(b); }

private:
  const T *first_;
  size_t count_;
};
template <class T> std::ostream &operator<<(std::ostream &, ArrayRef<T>);

using IntArrayRef = ArrayRef<int64_t>;
using IntList = IntArrayRef;
using SymInt = int64_t;
using SymIntArrayRef = IntArrayRef;
using OptionalIntArrayRef = std::optional<IntArrayRef>;
using DimVector = std::vector<int64_t>;
template <class T, unsigned = 0> using SmallVector = std::vector<T>;

template <class T> struct List : std::vector<T> {
  using std::vector<T>::vector;
  T get(size_t) const;
  std::vector<T> vec() const;
};

template <class... Range> int64_t multiply_integers(const Range &...);
template <class... Range> int64_t sum_integers(const Range &...);

template <class I> struct integer_range {
  struct iterator {
    I value;
    constexpr I operator*() const { return value; }
    constexpr void operator++() { ++value; }
    constexpr bool operator!=(iterator last) const {
      return value < last.value;
    }
  };
  I first, last;
  constexpr iterator begin() const { return {first}; }
  constexpr iterator end() const { return {last}; }
};
template <class I> constexpr integer_range<I> irange(I last) {
  return {0, last};
}
template <class F, class I> constexpr integer_range<I> irange(F first, I last) {
  return {static_cast<I>(first), last};
}

struct intrusive_ptr_target {
  virtual ~intrusive_ptr_target();
};
template <class T> struct intrusive_ptr {
  intrusive_ptr(std::nullptr_t = nullptr);
  template <class U> intrusive_ptr(const intrusive_ptr<U> &);
  T *get() const, *operator-> () const;
  T &operator*() const;
  explicit operator bool() const;
  bool defined() const;
  bool operator==(std::nullptr_t) const, operator!=(std::nullptr_t) const;
  T *target_;
};
template <class T, class... Given> intrusive_ptr<T> make_intrusive(Given &&...);

struct DataPtr {
  void *get() const, *mutable_get();
  void *data_;
};
struct Allocator {
  DataPtr allocate(size_t);
  void *raw_allocate(size_t);
  void raw_deallocate(void *);
};

} // namespace c10
