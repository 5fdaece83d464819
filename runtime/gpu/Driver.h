#ifndef CUDALINT_RUNTIME_GPU_DRIVER_H
#define CUDALINT_RUNTIME_GPU_DRIVER_H

// The driver API, loaded at run time so that the program starts without it.

#include <cuda.h>

namespace cudalint::verify {

/// A function of libcuda.so.1, or null if the driver is too old to have it.
/// Throws an Error if there is no driver.
void *findInDriver(const char *Name);
/// Throws an Error in place of returning null.
void *requireInDriver(const char *Name);

/// Throws an Error that names the call and the cause, unless it succeeded.
void check(CUresult Status, const char *Call);

} // namespace cudalint::verify

#define CUDALINT_QUOTE(Name) #Name

/// The driver's version of a function in cuda.h, whose macros add suffixes.
#define CUDALINT_DRIVER(Function)                                              \
  [] {                                                                         \
    static void *Address = requireInDriver(CUDALINT_QUOTE(Function));          \
    return reinterpret_cast<decltype(&Function)>(Address);                     \
  }()

/// Calls a driver function and throws if it fails.
#define CUDALINT_CALL(Function, ...)                                           \
  check(CUDALINT_DRIVER(Function)(__VA_ARGS__), #Function)

#endif
