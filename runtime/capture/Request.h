#ifndef CUDALINT_RUNTIME_CAPTURE_REQUEST_H
#define CUDALINT_RUNTIME_CAPTURE_REQUEST_H

// What the capture command and the library inside the program say to each
// other: a request through the environment, and files in a staging directory.

#include "runtime/base/Files.h"
#include <vector>

namespace cudalint::verify {

struct CaptureRequest {
  fs::path Staging;
  /// Patterns as in a shell; none stands for every kernel.
  std::vector<std::string> Kernels;
  /// Each counts the launches of one kernel from 1.
  std::vector<uint64_t> Ordinals{1};
  /// For all launches together.
  uint64_t MostBytes = 0;
  /// Sought in the usual places if empty.
  std::string CuptiPath;
  /// Where else to look, with colons between.
  std::string CuptiFolders;

  bool wants(const std::string &Symbol) const;

  void putInEnvironment() const;
  /// Throws an Error if there is none.
  static CaptureRequest fromEnvironment();
};

/// In the staging directory: a line for each thing that could not be recorded.
constexpr const char *NotesFile = "notes";
/// There too: the kernels' times, as `logKernelTimes` writes them.
constexpr const char *TimesFile = "times";
/// In the directory of each launch, written last.
constexpr const char *LaunchFile = "launch.json";

} // namespace cudalint::verify

#endif
