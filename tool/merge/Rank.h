#ifndef CUDALINT_TOOL_MERGE_RANK_H
#define CUDALINT_TOOL_MERGE_RANK_H

#include <cstdint>

namespace cudalint {

struct FindingResult;
struct Report;

enum class Order : uint8_t { Cost, File };

/// Sets the rank of each finding: wrong results come first, then unchecked
/// errors, then waste by its cost. Equals stay in order of file and position.
void rankFindings(Report &R, Order Listed);

/// The same order on a scale from 0 to 100 that does not depend on the other
/// findings.
double priorityOf(const FindingResult &F);

} // namespace cudalint

#endif
