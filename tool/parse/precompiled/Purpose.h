#ifndef CUDALINT_TOOL_PARSE_PRECOMPILED_PURPOSE_H
#define CUDALINT_TOOL_PARSE_PRECOMPILED_PURPOSE_H

#include <cstdint>

namespace cudalint {

/// What a parse is for, and so how much of the code it needs.
enum class Purpose : uint8_t {
  /// No kernel template is instantiated.
  Summary,
  /// A sample of them is. As for a summary, a model may stand in for CUB.
  Findings,
  /// A fix has to suit every instantiation, and CUB's real sizes.
  Fixes,
};

} // namespace cudalint

#endif
