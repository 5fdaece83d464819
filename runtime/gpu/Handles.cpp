#include "runtime/gpu/Handles.h"
#include "runtime/base/Text.h"

namespace cudalint::verify {

Context::Context(int Ordinal) {
  CUDALINT_CALL(cuInit, 0);
  int Count = 0;
  CUDALINT_CALL(cuDeviceGetCount, &Count);
  if (Ordinal >= Count)
    throw Error("there is no device {}: the driver sees {}", Ordinal, Count);
  CUDALINT_CALL(cuDeviceGet, &Device, Ordinal);
  CUcontext Primary = nullptr;
  CUDALINT_CALL(cuDevicePrimaryCtxRetain, &Primary, Device);
  CUDALINT_CALL(cuCtxSetCurrent, Primary);
}

Context::~Context() { CUDALINT_DRIVER(cuDevicePrimaryCtxRelease)(Device); }

int Context::attribute(CUdevice_attribute Which) const {
  int Value = 0;
  CUDALINT_CALL(cuDeviceGetAttribute, &Value, Which, Device);
  return Value;
}

void synchronize() { CUDALINT_CALL(cuStreamSynchronize, nullptr); }

DeviceMemory::DeviceMemory(uint64_t Bytes) : Bytes(Bytes) {
  CUDALINT_CALL(cuMemAlloc, &Address, Bytes);
}

DeviceMemory::~DeviceMemory() { CUDALINT_DRIVER(cuMemFree)(Address); }

void DeviceMemory::copyFrom(const DeviceMemory &Source) const {
  CUDALINT_CALL(cuMemcpyDtoDAsync, Address, Source.Address, Bytes, nullptr);
}

HostFlag::HostFlag() {
  void *Host = nullptr;
  CUDALINT_CALL(cuMemHostAlloc, &Host, sizeof(int), CU_MEMHOSTALLOC_DEVICEMAP);
  Word.reset(Host, CUDALINT_DRIVER(cuMemFreeHost));
  CUDALINT_CALL(cuMemHostGetDevicePointer, &Address, Host, 0);
}

Event::Event() {
  CUevent Created = nullptr;
  CUDALINT_CALL(cuEventCreate, &Created, CU_EVENT_DEFAULT);
  Handle.reset(Created, CUDALINT_DRIVER(cuEventDestroy));
}

void Event::record() const {
  CUDALINT_CALL(cuEventRecord, Handle.get(), nullptr);
}

double Event::microsecondsSince(const Event &Start) const {
  // Recent headers rename this to a function that older drivers lack.
  static auto Elapsed = reinterpret_cast<decltype(&cuEventElapsedTime)>(
      requireInDriver("cuEventElapsedTime"));
  CUDALINT_CALL(cuEventSynchronize, Handle.get());
  float Milliseconds = 0;
  check(Elapsed(&Milliseconds, Start.Handle.get(), Handle.get()),
        "cuEventElapsedTime");
  return Milliseconds * 1e3;
}

Module::Module(std::string_view Image) {
  CUmodule Loaded = nullptr;
  CUDALINT_CALL(cuModuleLoadData, &Loaded, Image.data());
  Handle.reset(Loaded, CUDALINT_DRIVER(cuModuleUnload));
}

CUfunction Module::function(const std::string &Name) const {
  CUfunction Function = nullptr;
  CUDALINT_CALL(cuModuleGetFunction, &Function, Handle.get(), Name.c_str());
  return Function;
}

DeviceRange Module::variable(const std::string &Name) const {
  DeviceRange Range;
  CUDALINT_CALL(cuModuleGetGlobal, &Range.Address, &Range.Bytes, Handle.get(),
                Name.c_str());
  return Range;
}

void launch(CUfunction Function, const Geometry &Shape,
            std::vector<void *> Arguments) {
  auto [Grid, Block, SharedBytes] = Shape;
  CUDALINT_CALL(cuLaunchKernel, Function, Grid[0], Grid[1], Grid[2], Block[0],
                Block[1], Block[2], SharedBytes, nullptr, Arguments.data(),
                nullptr);
}

} // namespace cudalint::verify
