#include "runtime/trial/Statistics.h"
#include <algorithm>
#include <cmath>

namespace cudalint::verify {
namespace {

constexpr size_t LeastPairs = 10, MostPairs = 500;
constexpr double TightWidth = 0.01, MostSeconds = 1;

/// Two copies of one kernel differ by about this much, from where their code
/// lies and from the resolution of events.
constexpr double LeastRatio = 1.02, LeastMicroseconds = 0.5;

/// The largest k for which the k-th smallest and k-th largest of `Count`
/// samples enclose the median with the confidence asked for; 0 if there is
/// none.
size_t intervalRank(size_t Count) {
  double Tail = 0, Chance = std::pow(0.5, Count);
  size_t Rank = 0;
  while ((Tail += Chance) <= (1 - PairedTimes::Confidence) / 2) {
    Chance *= double(Count - Rank) / double(Rank + 1);
    ++Rank;
  }
  return Rank;
}

} // namespace

double median(std::vector<double> Values) {
  std::ranges::sort(Values);
  return (Values[(Values.size() - 1) / 2] + Values[Values.size() / 2]) / 2;
}

void PairedTimes::add(double Original, double Rewritten) {
  constexpr double Tick = 0.001;
  Originals.push_back(Original);
  Rewrites.push_back(Rewritten);
  double Ratio = std::max(Original, Tick) / std::max(Rewritten, Tick);
  Ratios.insert(std::ranges::upper_bound(Ratios, Ratio), Ratio);
}

bool PairedTimes::suffices(double Elapsed) const {
  if (Ratios.size() < LeastPairs)
    return false;
  TimeComparison C = compare();
  return C.High / C.Low <= 1 + TightWidth || Ratios.size() >= MostPairs ||
         Elapsed >= MostSeconds;
}

TimeComparison PairedTimes::compare() const {
  size_t Rank = intervalRank(Ratios.size());
  size_t Skipped = Rank ? Rank - 1 : 0;
  TimeComparison C{median(Originals), median(Rewrites),         median(Ratios),
                   Ratios[Skipped],   Ratios.rbegin()[Skipped], Ratios.size()};
  if (Rank == 0 || std::abs(C.Original - C.Rewritten) < LeastMicroseconds)
    return C;
  if (C.Low > LeastRatio)
    C.Change = Speed::Faster;
  else if (C.High < 1 / LeastRatio)
    C.Change = Speed::Slower;
  return C;
}

} // namespace cudalint::verify
