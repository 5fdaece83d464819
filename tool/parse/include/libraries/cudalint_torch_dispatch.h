// The dispatch macros. Each runs a lambda with `scalar_t` set to one of a list
// of types.

#define AT_DISPATCH_SWITCH(type, name, ...)                                    \
  [&] {                                                                        \
    switch (::c10::__scalar_type(type)) {                                      \
      __VA_ARGS__ default : ::c10::__raise(name);                              \
    }                                                                          \
  }()
#define AT_PRIVATE_CASE_TYPE_USING_HINT(value, Alias, ...)                     \
  case value: {                                                                \
    using Alias [[maybe_unused]] = ::c10::impl::ScalarTypeToCPPTypeT<value>;   \
    return __VA_ARGS__();                                                      \
  }
#define AT_DISPATCH_CASE(value, ...)                                           \
  AT_PRIVATE_CASE_TYPE_USING_HINT(value, scalar_t, __VA_ARGS__)
#define AT_DISPATCH_INDEX_TYPES(type, name, ...)                               \
  AT_DISPATCH_SWITCH(                                                          \
      type, name,                                                              \
      AT_PRIVATE_CASE_TYPE_USING_HINT(::c10::kInt, index_t, __VA_ARGS__)       \
          AT_PRIVATE_CASE_TYPE_USING_HINT(::c10::kLong, index_t, __VA_ARGS__))

#define AT_DISPATCH_CASE_FLOATING_TYPES(...)                                   \
  AT_DISPATCH_CASE(::c10::kFloat, __VA_ARGS__)                                 \
  AT_DISPATCH_CASE(::c10::kDouble, __VA_ARGS__)
#define AT_DISPATCH_CASE_REDUCED_FLOATING_TYPES(...)                           \
  AT_DISPATCH_CASE(::c10::kHalf, __VA_ARGS__)                                  \
  AT_DISPATCH_CASE(::c10::kBFloat16, __VA_ARGS__)
#define AT_DISPATCH_CASE_INTEGRAL_TYPES(...)                                   \
  AT_DISPATCH_CASE(::c10::kInt, __VA_ARGS__)                                   \
  AT_DISPATCH_CASE(::c10::kLong, __VA_ARGS__)                                  \
  AT_DISPATCH_CASE(::c10::kShort, __VA_ARGS__)                                 \
  AT_DISPATCH_CASE(::c10::kChar, __VA_ARGS__)                                  \
  AT_DISPATCH_CASE(::c10::kByte, __VA_ARGS__)
#define AT_DISPATCH_CASE_COMPLEX_TYPES(...)                                    \
  AT_DISPATCH_CASE(::c10::kComplexFloat, __VA_ARGS__)                          \
  AT_DISPATCH_CASE(::c10::kComplexDouble, __VA_ARGS__)
#define AT_DISPATCH_CASE_FLOATING_TYPES_AND_HALF(...)                          \
  AT_DISPATCH_CASE_FLOATING_TYPES(__VA_ARGS__)                                 \
  AT_DISPATCH_CASE(::c10::kHalf, __VA_ARGS__)
#define AT_DISPATCH_CASE_FLOATING_AND_COMPLEX_TYPES(...)                       \
  AT_DISPATCH_CASE_FLOATING_TYPES(__VA_ARGS__)                                 \
  AT_DISPATCH_CASE_COMPLEX_TYPES(__VA_ARGS__)
#define AT_DISPATCH_CASE_ALL_TYPES(...)                                        \
  AT_DISPATCH_CASE_FLOATING_TYPES(__VA_ARGS__)                                 \
  AT_DISPATCH_CASE_INTEGRAL_TYPES(__VA_ARGS__)
#define AT_DISPATCH_CASE_ALL_TYPES_AND_COMPLEX(...)                            \
  AT_DISPATCH_CASE_ALL_TYPES(__VA_ARGS__)                                      \
  AT_DISPATCH_CASE_COMPLEX_TYPES(__VA_ARGS__)

#define __CUDALINT_AND0(Cases, type, name, ...)                                \
  AT_DISPATCH_SWITCH(type, name, Cases(__VA_ARGS__))
#define __CUDALINT_AND1(Cases, a, type, name, ...)                             \
  AT_DISPATCH_SWITCH(type, name,                                               \
                     Cases(__VA_ARGS__) AT_DISPATCH_CASE(a, __VA_ARGS__))
#define __CUDALINT_AND2(Cases, a, b, type, name, ...)                          \
  AT_DISPATCH_SWITCH(type, name,                                               \
                     Cases(__VA_ARGS__) AT_DISPATCH_CASE(a, __VA_ARGS__)       \
                         AT_DISPATCH_CASE(b, __VA_ARGS__))
#define __CUDALINT_AND3(Cases, a, b, c, type, name, ...)                       \
  AT_DISPATCH_SWITCH(type, name,                                               \
                     Cases(__VA_ARGS__) AT_DISPATCH_CASE(a, __VA_ARGS__)       \
                         AT_DISPATCH_CASE(b, __VA_ARGS__)                      \
                             AT_DISPATCH_CASE(c, __VA_ARGS__))

#define AT_DISPATCH_FLOATING_TYPES(...)                                        \
  __CUDALINT_AND0(AT_DISPATCH_CASE_FLOATING_TYPES, __VA_ARGS__)
#define AT_DISPATCH_REDUCED_FLOATING_TYPES(...)                                \
  __CUDALINT_AND0(AT_DISPATCH_CASE_REDUCED_FLOATING_TYPES, __VA_ARGS__)
#define AT_DISPATCH_INTEGRAL_TYPES(...)                                        \
  __CUDALINT_AND0(AT_DISPATCH_CASE_INTEGRAL_TYPES, __VA_ARGS__)
#define AT_DISPATCH_COMPLEX_TYPES(...)                                         \
  __CUDALINT_AND0(AT_DISPATCH_CASE_COMPLEX_TYPES, __VA_ARGS__)
#define AT_DISPATCH_FLOATING_TYPES_AND_HALF(...)                               \
  __CUDALINT_AND0(AT_DISPATCH_CASE_FLOATING_TYPES_AND_HALF, __VA_ARGS__)
#define AT_DISPATCH_FLOATING_AND_COMPLEX_TYPES(...)                            \
  __CUDALINT_AND0(AT_DISPATCH_CASE_FLOATING_AND_COMPLEX_TYPES, __VA_ARGS__)
#define AT_DISPATCH_ALL_TYPES(...)                                             \
  __CUDALINT_AND0(AT_DISPATCH_CASE_ALL_TYPES, __VA_ARGS__)
#define AT_DISPATCH_ALL_TYPES_AND_COMPLEX(...)                                 \
  __CUDALINT_AND0(AT_DISPATCH_CASE_ALL_TYPES_AND_COMPLEX, __VA_ARGS__)
#define AT_DISPATCH_FLOATING_TYPES_AND(...)                                    \
  __CUDALINT_AND1(AT_DISPATCH_CASE_FLOATING_TYPES, __VA_ARGS__)
#define AT_DISPATCH_FLOATING_TYPES_AND2(...)                                   \
  __CUDALINT_AND2(AT_DISPATCH_CASE_FLOATING_TYPES, __VA_ARGS__)
#define AT_DISPATCH_FLOATING_TYPES_AND3(...)                                   \
  __CUDALINT_AND3(AT_DISPATCH_CASE_FLOATING_TYPES, __VA_ARGS__)
#define AT_DISPATCH_INTEGRAL_TYPES_AND(...)                                    \
  __CUDALINT_AND1(AT_DISPATCH_CASE_INTEGRAL_TYPES, __VA_ARGS__)
#define AT_DISPATCH_ALL_TYPES_AND(...)                                         \
  __CUDALINT_AND1(AT_DISPATCH_CASE_ALL_TYPES, __VA_ARGS__)
#define AT_DISPATCH_ALL_TYPES_AND2(...)                                        \
  __CUDALINT_AND2(AT_DISPATCH_CASE_ALL_TYPES, __VA_ARGS__)
#define AT_DISPATCH_ALL_TYPES_AND3(...)                                        \
  __CUDALINT_AND3(AT_DISPATCH_CASE_ALL_TYPES, __VA_ARGS__)
#define AT_DISPATCH_FLOATING_AND_COMPLEX_TYPES_AND1(...)                       \
  __CUDALINT_AND1(AT_DISPATCH_CASE_FLOATING_AND_COMPLEX_TYPES, __VA_ARGS__)
#define AT_DISPATCH_FLOATING_AND_COMPLEX_TYPES_AND2(...)                       \
  __CUDALINT_AND2(AT_DISPATCH_CASE_FLOATING_AND_COMPLEX_TYPES, __VA_ARGS__)
#define AT_DISPATCH_FLOATING_AND_COMPLEX_TYPES_AND3(...)                       \
  __CUDALINT_AND3(AT_DISPATCH_CASE_FLOATING_AND_COMPLEX_TYPES, __VA_ARGS__)
#define AT_DISPATCH_ALL_TYPES_AND_COMPLEX_AND(...)                             \
  __CUDALINT_AND1(AT_DISPATCH_CASE_ALL_TYPES_AND_COMPLEX, __VA_ARGS__)
#define AT_DISPATCH_ALL_TYPES_AND_COMPLEX_AND2(...)                            \
  __CUDALINT_AND2(AT_DISPATCH_CASE_ALL_TYPES_AND_COMPLEX, __VA_ARGS__)
#define AT_DISPATCH_ALL_TYPES_AND_COMPLEX_AND3(...)                            \
  __CUDALINT_AND3(AT_DISPATCH_CASE_ALL_TYPES_AND_COMPLEX, __VA_ARGS__)

// The second form takes its types as a list. Each scan of a macro's text
// takes one more of them, and there are more scans than PyTorch has types.
#define AT_WRAP(...) __VA_ARGS__
#define AT_EXPAND(...) __VA_ARGS__
#define AT_FLOATING_TYPES ::c10::kFloat, ::c10::kDouble
#define AT_COMPLEX_TYPES ::c10::kComplexFloat, ::c10::kComplexDouble
#define AT_INTEGRAL_TYPES                                                      \
  ::c10::kInt, ::c10::kLong, ::c10::kShort, ::c10::kChar, ::c10::kByte
#define AT_BAREBONES_UNSIGNED_TYPES                                            \
  ::c10::kUInt16, ::c10::kUInt32, ::c10::kUInt64
#define AT_INTEGRAL_TYPES_V2 AT_INTEGRAL_TYPES, AT_BAREBONES_UNSIGNED_TYPES
#define AT_ALL_TYPES AT_FLOATING_TYPES, AT_INTEGRAL_TYPES
#define AT_ALL_TYPES_AND_COMPLEX AT_ALL_TYPES, AT_COMPLEX_TYPES
#define AT_DISPATCH_V2(type, name, body, ...)                                  \
  AT_DISPATCH_SWITCH(type, name,                                               \
                     __CUDALINT_SCAN64(__CUDALINT_CASES((body), __VA_ARGS__)))
#define __CUDALINT_SCAN4(...)                                                  \
  AT_EXPAND(AT_EXPAND(AT_EXPAND(AT_EXPAND(__VA_ARGS__))))
#define __CUDALINT_SCAN16(...)                                                 \
  __CUDALINT_SCAN4(                                                            \
      __CUDALINT_SCAN4(__CUDALINT_SCAN4(__CUDALINT_SCAN4(__VA_ARGS__))))
#define __CUDALINT_SCAN64(...)                                                 \
  __CUDALINT_SCAN16(                                                           \
      __CUDALINT_SCAN16(__CUDALINT_SCAN16(__CUDALINT_SCAN16(__VA_ARGS__))))
#define __CUDALINT_PARENTHESES ()
#define __CUDALINT_MORE_CASES() __CUDALINT_CASES
#define __CUDALINT_CASES(body, value, ...)                                     \
  AT_DISPATCH_CASE(value, AT_WRAP body)                                        \
  __VA_OPT__(__CUDALINT_MORE_CASES __CUDALINT_PARENTHESES(body, __VA_ARGS__))
