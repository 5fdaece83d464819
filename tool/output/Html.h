#ifndef CUDALINT_TOOL_OUTPUT_HTML_H
#define CUDALINT_TOOL_OUTPUT_HTML_H

#include "tool/verify/Verdicts.h"

namespace cudalint {

/// One page that needs no other file: each finding with its source, its
/// warp's lanes over sectors, and each fix's diff and verdict.
std::string htmlPage(const Report &R, const Verdicts &Measured);

} // namespace cudalint

#endif
