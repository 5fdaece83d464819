#ifndef CUDALINT_RUNTIME_BASE_PROCESS_H
#define CUDALINT_RUNTIME_BASE_PROCESS_H

#include "runtime/base/Files.h"
#include "toolkit/Places.h"
#include <chrono>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace cudalint::verify {

struct ProgramResult {
  bool Succeeded = false;
  /// Standard output and standard error together.
  std::string Output;
};

/// Runs a program without a shell. Safe to call from several threads.
ProgramResult runProgram(const std::vector<std::string> &Arguments,
                         const fs::path &Directory);

/// Runs a program on this process's terminal, and outlasts an interrupt from
/// there. Returns how it failed, or nothing if it succeeded.
std::optional<std::string>
runInForeground(const std::vector<std::string> &Arguments);

/// The absolute path of an executable, searched in PATH if `Name` has no '/'.
std::optional<fs::path> findProgram(const std::string &Name);

using Seconds = std::chrono::duration<double>;

/// What an isolated job is about to do, and how long that may take.
struct Step {
  /// The job's own code, to tell afterwards whose fault an early end was.
  int Kind = 0;
  std::string Title;
  Seconds Limit{120};
};
using StepListener = std::function<void(const Step &)>;

struct IsolatedResult {
  /// What the job returned, if it did.
  std::optional<std::string> Value;
  /// Otherwise what it threw, or how it died.
  std::string Failure;
  bool TimedOut = false;
  Step LastStep;
};

/// Runs `Job` in a forked child whose output is discarded, and kills it when a
/// step outlasts its limit. The caller must have no other threads and must not
/// have initialised CUDA, as neither survives a fork.
IsolatedResult
runIsolated(const std::function<std::string(const StepListener &)> &Job,
            const StepListener &Listener);

/// The places of nvcc and CUPTI, among them the environment that this program
/// is installed in.
toolkit::Search toolkitSearch();

} // namespace cudalint::verify

#endif
