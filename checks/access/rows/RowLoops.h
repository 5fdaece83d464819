#ifndef CUDALINT_CHECKS_ACCESS_ROWS_ROWLOOPS_H
#define CUDALINT_CHECKS_ACCESS_ROWS_ROWLOOPS_H

#include "checks/analysis/trace/CountedLoop.h"
#include "checks/rewrite/edit/Editor.h"
#include "checks/rewrite/legality/Target.h"

namespace cudalint {

/// `for (j = start; j < end; ++j)` in a kernel's own body, in which each thread
/// walks along a row of its own.
struct RowLoop : CountedLoop {
  /// The accesses to one element of a row in each iteration.
  struct Stream {
    const Term *Address = nullptr;
    std::vector<const Access *> Accesses;
  };

  /// Only the wasteful ones.
  std::vector<Stream> Streams;
  /// All that the loop does to memory, inner loops and calls included.
  std::vector<const Access *> Accesses;
  /// Why the loop cannot be restructured. Empty if it can.
  std::string WhyRefused;
};

/// The row loops of one instantiation of the target's kernel.
std::vector<RowLoop> findRowLoops(const Target &Wanted, const Kernel &Instance,
                                  const KernelTrace &Trace);

bool isTargeted(const RowLoop::Stream &Row, const Target &Wanted);

/// Whether a row loop is likely to hold one of the target's accesses.
bool walksTargetedRow(const Target &Wanted);

/// Whether a launch has several threads along y or z, of which the kernel takes
/// no notice when it reads and writes back an element.
bool hasRepeatedUpdates(Program &Unit, const Kernel &Instance);

} // namespace cudalint

#endif
