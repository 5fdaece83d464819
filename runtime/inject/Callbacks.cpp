// The entry of libcuda-access-capture.so. The driver loads the library that
// CUDA_INJECTION64_PATH names, and CUPTI then reports the program's calls.

#include "runtime/base/Text.h"
#include "runtime/inject/Cupti.h"
#include "runtime/inject/KernelTimes.h"
#include "runtime/inject/Recorder.h"
#include <cupti.h>
#include <dlfcn.h>
#include <iostream>

namespace cudalint::verify {
namespace {

using Handler = void (*)(Recorder &, const CUpti_CallbackData &);

template <typename Params> const Params &paramsOf(const CUpti_CallbackData &D) {
  return *static_cast<const Params *>(D.functionParams);
}

template <typename Params>
void onAlloc(Recorder &R, const CUpti_CallbackData &D) {
  R.allocated(*paramsOf<Params>(D).dptr, paramsOf<Params>(D).bytesize);
}

void onAllocPitch(Recorder &R, const CUpti_CallbackData &D) {
  const auto &P = paramsOf<cuMemAllocPitch_v2_params>(D);
  R.allocated(*P.dptr, *P.pPitch * P.Height);
}

template <typename Params>
void onFree(Recorder &R, const CUpti_CallbackData &D) {
  R.freed(paramsOf<Params>(D).dptr);
}

template <typename Params, auto Handle>
void onCreate(Recorder &R, const CUpti_CallbackData &D) {
  R.createdObject(*(paramsOf<Params>(D).*Handle));
}

template <typename Params, auto Handle>
void onDestroy(Recorder &R, const CUpti_CallbackData &D) {
  R.destroyedObject(paramsOf<Params>(D).*Handle);
}

template <typename Shape>
PendingLaunch pendingOf(CUfunction Handle, const Shape &S) {
  return {Handle,
          {{S.gridDimX, S.gridDimY, S.gridDimZ},
           {S.blockDimX, S.blockDimY, S.blockDimZ},
           S.sharedMemBytes},
          S.hStream};
}

void report(Recorder &R, const CUpti_CallbackData &D, PendingLaunch Pending) {
  if (!Pending.Stream && std::string_view(D.functionName).ends_with("_ptsz"))
    Pending.Stream = CU_STREAM_PER_THREAD;
  // The driver is about to refuse a launch of nothing, or without threads.
  auto [Grid, Block, SharedBytes] = Pending.Shape;
  for (const Dim3 &Extent : {Grid, Block})
    if (std::ranges::min(Extent) < 1 || std::ranges::max(Extent) > INT32_MAX ||
        SharedBytes > INT32_MAX)
      Pending.Refusal = "its geometry is invalid";
  if (D.symbolName)
    R.launching(D.symbolName, Pending);
}

template <typename Params>
void onLaunch(Recorder &R, const CUpti_CallbackData &D) {
  const auto &P = paramsOf<Params>(D);
  PendingLaunch Pending = pendingOf(P.f, P);
  Pending.Parameters = P.kernelParams;
  if constexpr (requires { P.extra; })
    Pending.Extra = P.extra;
  else
    Pending.Refusal = "it is cooperative";
  report(R, D, Pending);
}

template <typename Params>
void onLaunchEx(Recorder &R, const CUpti_CallbackData &D) {
  const auto &P = paramsOf<Params>(D);
  if (!P.config)
    return;
  PendingLaunch Pending = pendingOf(P.f, *P.config);
  Pending.Parameters = P.kernelParams;
  Pending.Extra = P.extra;
  for (const auto &A : std::span(P.config->attrs, P.config->numAttrs))
    if (A.id == CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION ||
        (A.id == CU_LAUNCH_ATTRIBUTE_COOPERATIVE && A.value.cooperative))
      Pending.Refusal = "it is cooperative or sets a cluster size";
  report(R, D, Pending);
}

void onGraphLaunch(Recorder &R, const CUpti_CallbackData &) {
  R.note("the program launches a graph, whose kernels cannot be captured");
}

struct Watch {
  CUpti_CallbackId Call;
  /// On exit, only calls that succeeded are handled.
  CUpti_ApiCallbackSite Site;
  Handler Handle;
};

#define CUDALINT_WATCH(Call, Site, Function)                                   \
  Watch { CUPTI_DRIVER_TRACE_CBID_##Call, CUPTI_API_##Site, Function }
/// For a handler that takes the call's parameters as its template argument.
#define CUDALINT_TYPED(Call, Site, Function)                                   \
  CUDALINT_WATCH(Call, Site, Function<Call##_params>)
#define CUDALINT_OBJECT(Call, Site, Function, Member)                          \
  CUDALINT_WATCH(Call, Site, (Function<Call##_params, &Call##_params::Member>))

constexpr Watch Watches[] = {
    CUDALINT_TYPED(cuMemAlloc_v2, EXIT, onAlloc),
    CUDALINT_TYPED(cuMemAllocManaged, EXIT, onAlloc),
    CUDALINT_TYPED(cuMemAllocAsync, EXIT, onAlloc),
    CUDALINT_TYPED(cuMemAllocAsync_ptsz, EXIT, onAlloc),
    CUDALINT_TYPED(cuMemAllocFromPoolAsync, EXIT, onAlloc),
    CUDALINT_TYPED(cuMemAllocFromPoolAsync_ptsz, EXIT, onAlloc),
    CUDALINT_WATCH(cuMemAllocPitch_v2, EXIT, onAllocPitch),
    CUDALINT_TYPED(cuMemFree_v2, ENTER, onFree),
    CUDALINT_TYPED(cuMemFreeAsync, ENTER, onFree),
    CUDALINT_TYPED(cuMemFreeAsync_ptsz, ENTER, onFree),
    CUDALINT_OBJECT(cuTexObjectCreate, EXIT, onCreate, pTexObject),
    CUDALINT_OBJECT(cuSurfObjectCreate, EXIT, onCreate, pSurfObject),
    CUDALINT_OBJECT(cuTexObjectDestroy, ENTER, onDestroy, texObject),
    CUDALINT_OBJECT(cuSurfObjectDestroy, ENTER, onDestroy, surfObject),
    CUDALINT_TYPED(cuLaunchKernel, ENTER, onLaunch),
    CUDALINT_TYPED(cuLaunchKernel_ptsz, ENTER, onLaunch),
    CUDALINT_TYPED(cuLaunchCooperativeKernel, ENTER, onLaunch),
    CUDALINT_TYPED(cuLaunchCooperativeKernel_ptsz, ENTER, onLaunch),
    CUDALINT_TYPED(cuLaunchKernelEx, ENTER, onLaunchEx),
    CUDALINT_TYPED(cuLaunchKernelEx_ptsz, ENTER, onLaunchEx),
    CUDALINT_WATCH(cuGraphLaunch, ENTER, onGraphLaunch),
    CUDALINT_WATCH(cuGraphLaunch_ptsz, ENTER, onGraphLaunch),
};

void onDriverCall(Recorder &R, CUpti_CallbackId Call,
                  const CUpti_CallbackData &D) {
  if (D.callbackSite == CUPTI_API_EXIT &&
      *static_cast<const CUresult *>(D.functionReturnValue) != CUDA_SUCCESS)
    return;
  for (const Watch &W : Watches)
    if (W.Call == Call && W.Site == D.callbackSite)
      W.Handle(R, D);
}

void onEvent(void *Own, CUpti_CallbackDomain Domain, CUpti_CallbackId Call,
             const void *Data) {
  Recorder &R = *static_cast<Recorder *>(Own);
  try {
    if (Domain == CUPTI_CB_DOMAIN_DRIVER_API) {
      onDriverCall(R, Call, *static_cast<const CUpti_CallbackData *>(Data));
    } else if (Domain == CUPTI_CB_DOMAIN_RESOURCE) {
      const auto *Module = static_cast<const CUpti_ModuleResourceData *>(
          static_cast<const CUpti_ResourceData *>(Data)->resourceDescriptor);
      R.loaded({Module->pCubin, Module->cubinSize});
    }
  } catch (const std::exception &Failure) {
    R.note(Failure.what());
  }
}

void subscribe(Recorder &R) {
  void *Cupti = openCupti(R.request());
  CUpti_SubscriberHandle Subscriber = nullptr;
  callCupti<decltype(cuptiSubscribe)>(Cupti, "cuptiSubscribe", &Subscriber,
                                      onEvent, &R);
  auto Enable = [&](CUpti_CallbackDomain Domain, CUpti_CallbackId Call) {
    callCupti<decltype(cuptiEnableCallback)>(Cupti, "cuptiEnableCallback", 1,
                                             Subscriber, Domain, Call);
  };
  Enable(CUPTI_CB_DOMAIN_RESOURCE, CUPTI_CBID_RESOURCE_MODULE_LOADED);
  for (const Watch &W : Watches)
    Enable(CUPTI_CB_DOMAIN_DRIVER_API, W.Call);
  logKernelTimes(Cupti, R.request().Staging / TimesFile);
}

} // namespace
} // namespace cudalint::verify

// NOLINTNEXTLINE(readability-identifier-naming): the driver seeks this name.
extern "C" [[gnu::visibility("default")]] int InitializeInjection() {
  using namespace cudalint::verify;
  // Never destroyed: the program's own destructors may still call the driver.
  static Recorder *Own = nullptr;
  if (Own)
    return 1;
  try {
    Own = new Recorder(CaptureRequest::fromEnvironment());
    Own->note("");
    subscribe(*Own);
  } catch (const std::exception &Failure) {
    if (Own)
      Own->note(Failure.what());
    else
      std::cerr << "cuda-access-capture: " << Failure.what() << "\n";
  }
  return 1;
}
