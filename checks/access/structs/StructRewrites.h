// The rewrites that change a struct's layout. SoaConversion follows a buffer
// through the unit, and SoaStruct writes the struct of arrays that replaces it.

#ifndef CUDALINT_CHECKS_ACCESS_STRUCTS_STRUCTREWRITES_H
#define CUDALINT_CHECKS_ACCESS_STRUCTS_STRUCTREWRITES_H

#include "checks/rewrite/legality/Target.h"

namespace cudalint {

std::vector<RewriteResult> splitStructs(const Target &Wanted);
/// This unit's part of a split that another began. Nothing if it has none.
std::vector<RewriteResult> continueSplit(Program &Unit,
                                         const SharedChange &Change);
/// Alignment removes all the waste of a struct that one instruction can move,
/// and only part of a larger one's, so the two rank differently.
std::vector<RewriteResult> alignSmallStructs(const Target &Wanted);
std::vector<RewriteResult> alignLargeStructs(const Target &Wanted);

} // namespace cudalint

#endif
