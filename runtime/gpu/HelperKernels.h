#ifndef CUDALINT_RUNTIME_GPU_HELPERKERNELS_H
#define CUDALINT_RUNTIME_GPU_HELPERKERNELS_H

#include "runtime/gpu/Elements.h"
#include "runtime/gpu/Handles.h"
#include <functional>

namespace cudalint::verify {

/// Launches the kernels of Kernels.cu.
class HelperKernels {
public:
  HelperKernels(const Context &Gpu, std::string_view Image);

  void fill(const DeviceMemory &Arena, Fill What) const;
  Tally compare(const DeviceMemory &First, const DeviceMemory &Second,
                Lattice Where, double Typical = 0) const;
  /// Copies rows from the start of `From` to the arena, as columns.
  void transpose(const DeviceMemory &From, const DeviceMemory &Arena,
                 Lattice Rows) const;
  /// `Planes` holds an array of Plane.
  void convert(const DeviceMemory &Arena, Lattice Elements,
               const DeviceMemory &Planes, bool ToPlanes) const;

  /// The microseconds that the GPU takes for what `Enqueue` launches, from a
  /// cold L2 cache. The stream is held until all of it is queued, so the host's
  /// launch latency is not counted. `Enqueue` must not wait for the GPU.
  double time(const std::function<void()> &Enqueue);

private:
  void run(const char *Name, uint64_t Count,
           std::vector<void *> Arguments) const;

  Module Code;
  unsigned Multiprocessors;
  DeviceMemory Total, Zeros;
  HostFlag Released;
  Event Start, Stop;
};

} // namespace cudalint::verify

#endif
