#ifndef CUDALINT_CHECKS_ACCESS_TILE_DIVISION_H
#define CUDALINT_CHECKS_ACCESS_TILE_DIVISION_H

#include "checks/analysis/trace/KernelTrace.h"
#include "checks/rewrite/edit/Editor.h"
#include "checks/rewrite/legality/Target.h"

namespace cudalint {

/// One way of dividing a kernel's accesses between two orders of its threads.
struct Division {
  /// The kernel's own code walks along y, and the tiled accesses along x.
  bool Turned = false;
  std::vector<const Access *> Tiled;
  std::string WhyRefused;

  /// The tiled accesses in another trace of the same source.
  std::vector<const Access *> in(const KernelTrace &Trace) const;
};

/// The better one first. None unless some accesses want each order.
std::vector<Division> divisionsOf(const Target &Wanted);

/// "inTile" for an access to `in`.
std::string tileNameFor(const Access &A);

/// Refuses a type that cannot lie in shared memory.
std::string spellCellType(const Access &A, const clang::FunctionDecl *Kernel,
                          Editor &Edits);

} // namespace cudalint

#endif
