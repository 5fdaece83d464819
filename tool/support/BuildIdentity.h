#ifndef CUDALINT_TOOL_SUPPORT_BUILDIDENTITY_H
#define CUDALINT_TOOL_SUPPORT_BUILDIDENTITY_H

#include <string>

namespace cudalint {

/// Bytes that differ between any two builds of this program, or of a library
/// that it has loaded, whatever their version numbers.
const std::string &buildIdentity();

} // namespace cudalint

#endif
