#ifndef CUDALINT_TOOL_SUPPORT_PROCESS_H
#define CUDALINT_TOOL_SUPPORT_PROCESS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include <string>
#include <vector>

namespace cudalint {

struct ProgramOptions {
  /// Its standard error is this process's.
  bool ShowsErrors = false;
  /// It is killed after this long with no output. Negative means never.
  int PatienceMilliseconds = -1;
};

struct ProgramResult {
  bool Succeeded = false;
  std::string Output;
  /// Its standard error, and the signal that ended it, if one did.
  std::string Errors;
};

/// Runs a program from PATH, with no shell and no input. It needs no disk,
/// which may be full or read-only.
llvm::Expected<ProgramResult> runProgram(llvm::ArrayRef<std::string> Command,
                                         ProgramOptions Options = {});

/// What a brief command writes to both streams. Empty if it cannot be run.
std::string outputOf(const std::vector<std::string> &Command);

} // namespace cudalint

#endif
