#ifndef CUDALINT_TOOL_VERIFY_PROFILE_H
#define CUDALINT_TOOL_VERIFY_PROFILE_H

#include "tool/merge/Report.h"

namespace cudalint {

/// Runs a shell command, and records in `Directory` the first launch of each
/// kernel that has a finding.
llvm::Error captureCommand(llvm::StringRef Command, const Report &R,
                           llvm::StringRef Directory);

/// How long a captured program spent in each kernel.
class Profile {
public:
  static llvm::Expected<Profile> read(llvm::StringRef CaptureDirectory);

  /// Gives each finding in a kernel that ran its time, and a note of it.
  void annotate(Report &R) const;

private:
  struct Sum {
    int64_t Launches = 0, Nanoseconds = 0;
  };
  /// By the name without namespace and template arguments.
  llvm::StringMap<Sum> ByKernel;
};

} // namespace cudalint

#endif
