#ifndef CUDALINT_RUNTIME_TRIAL_OUTCOME_H
#define CUDALINT_RUNTIME_TRIAL_OUTCOME_H

#include "runtime/trial/Statistics.h"
#include <map>
#include <optional>
#include <string>

namespace cudalint::verify {

enum class Verdict : uint8_t {
  Identical,
  WithinTolerance,
  Different,   ///< The rewrite gives other results.
  Failed,      ///< It does not compile, faults, hangs or writes out of bounds.
  NotVerified, ///< Nothing is known about the rewrite.
  Ready,       ///< A dry run found no reason to refuse it.
};

/// The worst value in a buffer that is not as the original left it.
struct Mismatch {
  std::string Scenario, Buffer;
  int64_t Index = 0;
  /// Empty if the elements are scalars.
  std::string Field;
  std::string Expected, Actual;
  /// How many values in the buffer differ.
  uint64_t Count = 0;
};

struct Timing {
  TimeComparison Times;
  /// The least bytes that each kernel moves, by estimate.
  double OriginalBytes = 0, RewrittenBytes = 0;
  /// Microseconds to change the layout there and back, if the rewrite does.
  std::optional<double> Conversion;
};

/// What became of one candidate.
struct Outcome {
  Verdict Result = Verdict::NotVerified;
  /// In words; empty where the verdict says it all.
  std::string Reason;
  /// The relative error allowed, and the largest seen, if within tolerance.
  double Tolerance = 0, LargestError = 0;
  std::optional<Mismatch> Where;
  std::optional<Timing> Time;
  /// For each variation that turned out to prove nothing, by its name, why.
  std::map<std::string, std::string> Skipped;

  static Outcome of(Verdict Result, std::string Reason) {
    Outcome O;
    O.Result = Result;
    O.Reason = std::move(Reason);
    return O;
  }
  bool passed() const { return Result <= Verdict::WithinTolerance; }
};

} // namespace cudalint::verify

#endif
