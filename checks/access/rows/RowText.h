#ifndef CUDALINT_CHECKS_ACCESS_ROWS_ROWTEXT_H
#define CUDALINT_CHECKS_ACCESS_ROWS_ROWTEXT_H

#include "checks/access/rows/RowLoops.h"
#include "checks/rewrite/edit/Editor.h"
#include "checks/rewrite/edit/Style.h"
#include "checks/rewrite/legality/TracedBody.h"

namespace cudalint {

/// The address of a row's element as source, with no variable of the loop's
/// body in it.
struct RowAddress {
  /// At the counter's current value, for the head of the loop.
  std::string Current;
  /// At the start and at the end, for code in front of the loop.
  std::string First, End;
  /// The index is worked out in 32 unsigned bits, so the row may wrap around.
  bool MayWrap = false;
};

/// What cannot be written outside the body is refused through `Edits`.
RowAddress spellRowAddress(const clang::Expr *Site, const RowLoop &Loop,
                           const TracedBody &Code, Editor &Edits);

/// Whether the loop has at least so many iterations. An index may read memory
/// that is there only if it has one.
std::string spellLengthTest(const RowLoop &Loop, int64_t Least, Editor &Edits);

/// How often the loop runs, as an operand, if it runs at all.
std::string spellTripCount(const RowLoop &Loop, Editor &Edits);

/// Whether `Loop.Limit` holds in all iterations.
std::string spellLimitTest(const RowLoop &Loop, const TracedBody &Code,
                           Editor &Edits);

/// A copy of a row loop that goes along the row a piece at a time. It runs
/// where a condition holds, and the original loop runs everywhere else.
struct PiecewiseLoop {
  std::string Comment, Condition;
  /// What comes before the new loop.
  std::vector<std::string> Declarations;
  /// Empty if there is none.
  std::string OuterPragma, InnerPragma;
  /// The statements around the work on one piece.
  std::vector<std::string> Before, After;
  /// The position within the piece, and the piece's length.
  std::string Index, Length;
  /// What stands for each access to the row.
  std::vector<std::pair<const clang::Expr *, std::string>> Elements;
};

void writePiecewise(const PiecewiseLoop &New, const RowLoop &Loop,
                    const TracedBody &Code, Editor &Edits);

} // namespace cudalint

#endif
