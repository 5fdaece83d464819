#ifndef CUDALINT_TOOL_FIX_MATCHLINES_H
#define CUDALINT_TOOL_FIX_MATCHLINES_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include <vector>

namespace cudalint {

/// The indices of a line in the old text and of its equal in the new.
using LineMatch = std::pair<size_t, size_t>;

/// A common subsequence, in order: the longest for short texts, and a long one
/// in about linear time for any.
std::vector<LineMatch> matchLines(llvm::ArrayRef<llvm::StringRef> Old,
                                  llvm::ArrayRef<llvm::StringRef> New);

} // namespace cudalint

#endif
