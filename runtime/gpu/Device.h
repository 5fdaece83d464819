#ifndef CUDALINT_RUNTIME_GPU_DEVICE_H
#define CUDALINT_RUNTIME_GPU_DEVICE_H

#include <cstdint>
#include <string>

namespace cudalint::verify {

struct Device {
  std::string Name;
  std::string Architecture; ///< As nvcc names it.
  uint64_t CacheBytes = 0;
  uint64_t FreeBytes = 0;
  /// Bytes read plus bytes written per second, in a large copy.
  double CopyRate = 0;
};

/// Measures a GPU from a child process, which leaves this one free to fork.
/// Throws an Error if there is no such GPU or no driver.
Device probeDevice(int Ordinal);

} // namespace cudalint::verify

#endif
