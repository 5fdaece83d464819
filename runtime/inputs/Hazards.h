#ifndef CUDALINT_RUNTIME_INPUTS_HAZARDS_H
#define CUDALINT_RUNTIME_INPUTS_HAZARDS_H

#include "runtime/inputs/Footprints.h"
#include <set>

namespace cudalint::verify {

/// Decides from the accesses whether a launch of the original has a defined
/// result. Running it cannot tell: most races come out the same every time.
/// Each check throws an Error that says why the result may not be defined.
class Hazards {
public:
  /// `K` must have restrictions. Both must outlive this.
  Hazards(const Kernel &K, const Plan &P) : K(K), P(P), Touched(K, P) {}

  /// No two threads use a byte of a buffer that one of them writes.
  void checkBuffers();
  /// Nor do they if `Upper` starts `Shift` bytes into `Lower`.
  void checkOverlap(unsigned Lower, unsigned Upper, int64_t Shift);

  /// Two accesses to a shared array that hand data from thread to thread.
  using Exchange = std::pair<const Access *, const Access *>;
  /// Checks that arrays are used within their bounds, and that shared ones are
  /// written where they are read. Barriers are not in the bundle, so whether
  /// the exchanges are sound is left to the caller.
  std::set<Exchange> checkArrays();

private:
  void checkPairs(unsigned Lower, unsigned Upper, int64_t Shift);
  void checkBounds(const OwnArray &Array);
  void checkWritten(const OwnArray &Array);

  const Kernel &K;
  const Plan &P;
  Footprints Touched;
};

} // namespace cudalint::verify

#endif
