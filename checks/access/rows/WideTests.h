#ifndef CUDALINT_CHECKS_ACCESS_ROWS_WIDETESTS_H
#define CUDALINT_CHECKS_ACCESS_ROWS_WIDETESTS_H

#include "checks/access/rows/RowTiles.h"

namespace cudalint {

/// The condition under which a loop's rows can move in aligned pieces of
/// `Length` elements. What cannot be tested is assumed in `Draft`.
std::string spellWideTests(const RowTiles &Plan, int64_t Length,
                           const TracedBody &Code, Fix &Draft, Editor &Edits);

} // namespace cudalint

#endif
