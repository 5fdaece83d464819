#ifndef CUDALINT_RUNTIME_INPUTS_FOOTPRINTS_H
#define CUDALINT_RUNTIME_INPUTS_FOOTPRINTS_H

#include "runtime/inputs/Plan.h"
#include <tuple>

namespace cudalint::verify {

/// The bytes from `Begin` up to `End`, which one thread may touch.
struct Stretch {
  int64_t Begin = 0, End = 0;
  uint32_t Thread = 0;
};

/// Sorted by `Begin`.
using Footprint = std::vector<Stretch>;

/// In a footprint of shared memory, the distance between the blocks' arrays.
constexpr int64_t BlockSpacing = int64_t(1) << 40;

/// Follows accesses through every thread and iteration of a small launch. What
/// depends on data counts as touching all that it might.
class Footprints {
public:
  /// Both must outlive this.
  Footprints(const Kernel &K, const Plan &P) : K(K), P(P) {}

  /// Throws an Error if the offset has no bound, or the launch takes too long
  /// to follow.
  const Footprint &of(const Access &A, bool ForEachBlock = false);

private:
  const Kernel &K;
  const Plan &P;
  std::map<std::tuple<std::vector<TermId>, uint64_t, bool>, Footprint> Known;
  uint64_t Steps = 0;
};

/// Whether two threads touch one byte, with `Second` moved up by `Shift`.
bool collide(const Footprint &First, const Footprint &Second,
             int64_t Shift = 0);

} // namespace cudalint::verify

#endif
