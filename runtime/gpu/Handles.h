#ifndef CUDALINT_RUNTIME_GPU_HANDLES_H
#define CUDALINT_RUNTIME_GPU_HANDLES_H

// Owners of CUDA handles. All work goes to the default stream, in order.
// Destructors ignore errors: after a fault, every call repeats that fault.

#include "runtime/gpu/Driver.h"
#include "runtime/inputs/Plan.h"
#include <memory>

namespace cudalint::verify {

/// Makes a GPU current. It must outlive every other handle.
class Context {
public:
  explicit Context(int Ordinal);
  ~Context();
  Context(const Context &) = delete;
  Context &operator=(const Context &) = delete;

  CUdevice device() const { return Device; }
  int attribute(CUdevice_attribute Which) const;

private:
  CUdevice Device = 0;
};

/// Waits for all work, and throws if any of it faulted.
void synchronize();

class DeviceMemory {
public:
  explicit DeviceMemory(uint64_t Bytes);
  ~DeviceMemory();
  DeviceMemory(const DeviceMemory &) = delete;
  DeviceMemory &operator=(const DeviceMemory &) = delete;

  CUdeviceptr address() const { return Address; }
  uint64_t size() const { return Bytes; }
  void copyFrom(const DeviceMemory &Source) const;

private:
  CUdeviceptr Address = 0;
  uint64_t Bytes;
};

/// A word of host memory that a running kernel can watch.
class HostFlag {
public:
  HostFlag();
  CUdeviceptr address() const { return Address; }
  void set(int Value) { *static_cast<volatile int *>(Word.get()) = Value; }

private:
  std::shared_ptr<void> Word;
  CUdeviceptr Address = 0;
};

class Event {
public:
  Event();
  void record() const;
  /// Waits for this event.
  double microsecondsSince(const Event &Start) const;

private:
  std::shared_ptr<CUevent_st> Handle;
};

struct DeviceRange {
  CUdeviceptr Address = 0;
  uint64_t Bytes = 0;
};

class Module {
public:
  explicit Module(std::string_view Image);
  CUfunction function(const std::string &Name) const;
  DeviceRange variable(const std::string &Name) const;

private:
  std::shared_ptr<CUmod_st> Handle;
};

void launch(CUfunction Function, const Geometry &Shape,
            std::vector<void *> Arguments);

} // namespace cudalint::verify

#endif
