#ifndef CUDALINT_TOOL_SUPPORT_PROGRAMOUTPUT_H
#define CUDALINT_TOOL_SUPPORT_PROGRAMOUTPUT_H

#include <string>
#include <vector>

namespace cudalint {

/// What a brief command writes to both streams. Empty if it cannot be run.
std::string outputOf(const std::vector<std::string> &Command);

} // namespace cudalint

#endif
