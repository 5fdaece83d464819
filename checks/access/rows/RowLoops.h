#ifndef CUDALINT_CHECKS_ACCESS_ROWS_ROWLOOPS_H
#define CUDALINT_CHECKS_ACCESS_ROWS_ROWLOOPS_H

#include "checks/access/rows/Cursors.h"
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
  std::vector<Cursor> Cursors;
  /// The test of an `if (i < n)` that ends the body and holds all its accesses,
  /// where `i` grows with the counter. Only for `RowKind::Limited`.
  const clang::Expr *Limit = nullptr;
  const Term *LimitValue = nullptr;

  /// Whether each iteration makes an access, as far as `Limit` holds.
  bool alwaysMakes(const Access &A) const;
  const Cursor *cursorAt(const clang::Expr *Site) const;
};

enum class RowKind : uint8_t {
  /// The elements lie side by side.
  Contiguous,
  /// They are likely to, and are surely some fixed distance apart.
  Strided,
  /// The same, and the rewrite tests `RowLoop::Limit` beforehand.
  Limited,
};

/// The row loops of one instantiation of the target's kernel.
std::vector<RowLoop> findRowLoops(const Target &Wanted, const Kernel &Instance,
                                  const KernelTrace &Trace,
                                  RowKind Kind = RowKind::Contiguous);

/// Whether an access moves by its own size in each iteration of its loop.
bool movesAlongRow(const Access &A);

bool isTargeted(const RowLoop::Stream &Row, const Target &Wanted);

/// Whether a row loop is likely to hold one of the target's accesses.
bool walksTargetedRow(const Target &Wanted);

/// Whether a launch has several threads along y or z, of which the kernel takes
/// no notice when it reads and writes back an element.
bool hasRepeatedUpdates(Program &Unit, const Kernel &Instance);

} // namespace cudalint

#endif
