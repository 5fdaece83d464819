#include "runtime/gpu/Device.h"
#include "runtime/base/Process.h"
#include "runtime/base/Text.h"
#include "runtime/gpu/Handles.h"
#include <sstream>

namespace cudalint::verify {

static double measureCopyRate(uint64_t Bytes) {
  constexpr int Rounds = 15;
  DeviceMemory From(Bytes), To(Bytes);
  Event Start, Stop;
  std::vector<double> Times;
  for (int I = 0; I < Rounds; ++I) {
    // The first copy keeps the GPU busy while the second is queued.
    From.copyFrom(To);
    Start.record();
    To.copyFrom(From);
    Stop.record();
    Times.push_back(Stop.microsecondsSince(Start));
  }
  std::ranges::sort(Times);
  return 2e6 * Bytes / Times[Rounds / 2];
}

static std::string describeDevice(int Ordinal) {
  Context Gpu(Ordinal);
  char Name[256] = {};
  CUDALINT_CALL(cuDeviceGetName, Name, sizeof Name - 1, Gpu.device());
  size_t Free = 0, Total = 0;
  CUDALINT_CALL(cuMemGetInfo, &Free, &Total);
  return text("sm_{}{} {} {} {} {}",
              Gpu.attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR),
              Gpu.attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR),
              Gpu.attribute(CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE), Free,
              measureCopyRate(std::min<uint64_t>(1 << 30, Free / 4)), Name);
}

Device probeDevice(int Ordinal) {
  IsolatedResult Probe =
      runIsolated([&](const StepListener &) { return describeDevice(Ordinal); },
                  [](const Step &) {});
  if (!Probe.Value)
    throw Error("no usable GPU: {}", Probe.Failure);
  Device D;
  std::istringstream In(*Probe.Value);
  In >> D.Architecture >> D.CacheBytes >> D.FreeBytes >> D.CopyRate >> std::ws;
  std::getline(In, D.Name);
  return D;
}

} // namespace cudalint::verify
