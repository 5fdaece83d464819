#ifndef CUDALINT_RUNTIME_INJECT_CUPTI_H
#define CUDALINT_RUNTIME_INJECT_CUPTI_H

#include "runtime/base/Text.h"
#include "runtime/capture/Request.h"
#include <cupti.h>
#include <dlfcn.h>

namespace cudalint::verify {

/// CUPTI is loaded by hand, because it is seldom on the library path.
void *openCupti(const CaptureRequest &Request);

template <typename Function, typename... Ts>
void callCupti(void *Library, const char *Name, Ts... Arguments) {
  auto *Address = reinterpret_cast<Function *>(dlsym(Library, Name));
  if (!Address)
    throw Error("the CUPTI library has no {}", Name);
  if (CUptiResult Status = Address(Arguments...); Status != CUPTI_SUCCESS)
    throw Error("{} gave error {}; is a profiler or a debugger attached?", Name,
                int(Status));
}

} // namespace cudalint::verify

#endif
