#ifndef CUDALINT_RUNTIME_TRIAL_STATISTICS_H
#define CUDALINT_RUNTIME_TRIAL_STATISTICS_H

#include <cstddef>
#include <cstdint>
#include <vector>

namespace cudalint::verify {

enum class Speed : uint8_t { Faster, Slower, Unchanged };

double median(std::vector<double> Values);

/// How a rewrite's time compares with the original's.
struct TimeComparison {
  /// Median microseconds.
  double Original = 0, Rewritten = 0;
  /// The median of original over rewritten time, and its confidence interval.
  double Ratio = 1, Low = 1, High = 1;
  size_t Pairs = 0;
  Speed Change = Speed::Unchanged;
};

/// Times taken in neighbouring pairs, so that drift in the clocks cancels. The
/// interval comes from order statistics and assumes no distribution.
class PairedTimes {
public:
  static constexpr double Confidence = 0.99;

  void add(double Original, double Rewritten);
  /// Whether to stop, after `Elapsed` seconds of measuring.
  bool suffices(double Elapsed) const;
  /// Needs a pair. Claims no change until there are enough for an interval.
  TimeComparison compare() const;

private:
  std::vector<double> Originals, Rewrites, Ratios;
};

} // namespace cudalint::verify

#endif
