#ifndef CUDALINT_CHECKS_ACCESS_SCRATCH_OWNROWS_H
#define CUDALINT_CHECKS_ACCESS_SCRATCH_OWNROWS_H

#include "checks/analysis/symbolic/Polynomial.h"
#include "checks/rewrite/edit/Editor.h"
#include "checks/rewrite/legality/TracedBody.h"

namespace cudalint {

/// A buffer in which each thread keeps to a row of its own: its elements are at
/// `Row * Length + column`, and `Row` is below `Count`.
struct OwnRows {
  Polynomial Row, Length, Count;
  /// In bytes.
  int64_t Size = 0;
};

/// Absent unless every access through the parameter has that form, with the
/// thread's index in the grid as its row.
std::optional<OwnRows> findOwnRows(Program &Unit, const KernelTrace &Trace,
                                   unsigned Parameter);

/// Puts each element at `column * Count + Row`. Adds the expressions that are
/// written anew to `Replaced`.
void transposeRows(const OwnRows &Rows, unsigned Parameter,
                   const TracedBody &Code,
                   std::vector<const clang::Expr *> &Replaced, Editor &Edits);

} // namespace cudalint

#endif
