#ifndef CUDALINT_RUNTIME_CAPTURE_CAPTURE_H
#define CUDALINT_RUNTIME_CAPTURE_CAPTURE_H

// A capture in memory. docs/capture.md gives the meaning of each member.

#include "runtime/base/Files.h"
#include "runtime/inputs/Plan.h"

namespace cudalint::verify {

/// Device memory as it was just before a launch.
struct Allocation {
  /// In the program that was captured.
  uint64_t Address = 0;
  uint64_t Bytes = 0;
  /// Empty unless it is a variable of the kernel's module.
  std::string Symbol;
  fs::path File;
  /// The allocations of the launch that words in this one point into.
  std::vector<unsigned> PointsTo;
};

struct CapturedLaunch {
  std::string Symbol;
  /// Counts the launches of this kernel from 1.
  uint64_t Ordinal = 1;
  Geometry Shape;
  /// The bytes of each parameter.
  std::vector<std::string> Arguments;
  std::vector<Allocation> Allocations;
};

struct Capture {
  std::vector<CapturedLaunch> Launches;
};

/// All launches of a kernel together, whether they were recorded or not.
struct KernelTime {
  uint64_t Launches = 0, Nanoseconds = 0;
};
/// By symbol.
using KernelTimes = std::map<std::string, KernelTime>;

/// One item of the manifest's `launches`.
std::string encodeLaunch(const CapturedLaunch &L);
/// The manifest, from such items.
std::string encodeCapture(const std::vector<std::string> &Launches,
                          const KernelTimes &Times = {});

/// Reads the manifest and checks the files that it names, which stay on disk.
/// Throws an Error that says what is wrong and where.
Capture loadCapture(const fs::path &Directory);

} // namespace cudalint::verify

#endif
