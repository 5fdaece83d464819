#include "runtime/gpu/Driver.h"
#include "runtime/base/Text.h"
#include <dlfcn.h>

namespace cudalint::verify {

void *findInDriver(const char *Name) {
  static void *Library = [] {
    void *Handle = dlopen("libcuda.so.1", RTLD_NOW);
    if (!Handle)
      throw Error("the NVIDIA driver is not installed ({})", dlerror());
    return Handle;
  }();
  return dlsym(Library, Name);
}

void *requireInDriver(const char *Name) {
  if (void *Address = findInDriver(Name))
    return Address;
  throw Error("the NVIDIA driver is too old: it lacks {}", Name);
}

void check(CUresult Status, const char *Call) {
  if (Status == CUDA_SUCCESS)
    return;
  const char *Cause = nullptr;
  CUDALINT_DRIVER(cuGetErrorString)(Status, &Cause);
  throw Error("{} (error {} from {})", Cause ? Cause : "unknown error",
              int(Status), Call);
}

} // namespace cudalint::verify
