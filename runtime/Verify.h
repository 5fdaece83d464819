#ifndef CUDALINT_RUNTIME_VERIFY_H
#define CUDALINT_RUNTIME_VERIFY_H

// The runtime's pipeline:
//
//   bundle/   read and check the bundle
//   inputs/   choose sizes, launches and buffer extents from its terms, and the
//             other block shapes and overlaps that the kernel allows
//   capture/  or take them from a program, which inject/ has recorded
//   compare/  or take kernels and inputs from the command line
//   compile/  build the original and each rewrite with nvcc
//   trial/    run, compare and time them in a child process, through gpu/
//   report/   a table or JSON

#include "runtime/base/Process.h"
#include "runtime/capture/Capture.h"
#include "runtime/report/Report.h"

namespace cudalint::verify {

struct VerifyOptions {
  Overrides Given;
  /// Either of these takes the place of synthesised inputs. A report points
  /// into the capture.
  std::optional<Capture> Recorded;
  std::vector<Scenario> Scenarios;
  uint64_t Seed = 1;
  bool Timed = true;
  int DeviceOrdinal = 0;
  /// For one launch.
  Seconds Limit{20};
  std::string NvccPath;
  unsigned Jobs = 1;
  /// Use no GPU: choose the inputs, and compile if there is an architecture.
  bool DryRun = false;
  std::string Architecture;
  /// Gets the report every few seconds. What is yet to run is not verified.
  std::function<void(const Report &)> OnVerdicts;
};

/// Reads `NAME=VALUE` settings. Throws an Error if no kernel has such a
/// variable or the value does not suit it.
Overrides parseOverrides(const Bundle &B,
                         const std::vector<std::string> &Settings);

/// Gives every candidate a verdict. Throws an Error only if none can have one,
/// as without a GPU or nvcc.
Report verifyBundle(const Bundle &B, const VerifyOptions &Options,
                    const std::function<void(const std::string &)> &Progress);

} // namespace cudalint::verify

#endif
