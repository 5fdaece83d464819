#ifndef CUDALINT_TOOL_PARSE_DIALECT_CHEVRONS_H
#define CUDALINT_TOOL_PARSE_DIALECT_CHEVRONS_H

#include "llvm/ADT/StringRef.h"
#include <optional>
#include <string>

namespace cudalint {

/// Closes up launches written `k << <g, b >> > (x)`, which nvcc accepts and
/// Clang does not. Every other token keeps its offset, so locations and edits
/// hold for the original. Gives nothing if there is nothing to repair.
std::optional<std::string> repairChevrons(llvm::StringRef Text);

} // namespace cudalint

#endif
