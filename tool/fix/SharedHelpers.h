#ifndef CUDALINT_TOOL_FIX_SHAREDHELPERS_H
#define CUDALINT_TOOL_FIX_SHAREDHELPERS_H

#include "tool/load/SourceTree.h"
#include "tool/parse/dialect/SourceFileSystem.h"

namespace cudalint {

/// A fix defines its helper in the file that it changes. Where several files of
/// a project got the same one, or a header of that helper exists, this gives
/// their texts with an `#include` in its place, and the headers that are new.
Overlay shareHelpers(const Overlay &Before, const Overlay &After,
                     SourceTree &Tree);

} // namespace cudalint

#endif
