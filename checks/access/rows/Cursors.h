#ifndef CUDALINT_CHECKS_ACCESS_ROWS_CURSORS_H
#define CUDALINT_CHECKS_ACCESS_ROWS_CURSORS_H

#include "checks/analysis/trace/CountedLoop.h"
#include "checks/rewrite/legality/TracedBody.h"

namespace cudalint {

/// A pointer that a loop reads or writes through, and then moves on by one:
/// `*p++`, or `*p` with `++p` after it.
struct Cursor {
  const clang::VarDecl *Pointer = nullptr;
  const clang::UnaryOperator *Increment = nullptr;
  /// Each `*p` and `*p++`.
  std::vector<const clang::Expr *> Sites;
};

/// Those that the loop uses in no other way.
std::vector<Cursor> findCursors(const CountedLoop &Loop,
                                const TracedBody &Code);

} // namespace cudalint

#endif
