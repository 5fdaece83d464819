#ifndef CUDALINT_TOOL_VERIFY_LIBRARYHEADERS_H
#define CUDALINT_TOOL_VERIFY_LIBRARYHEADERS_H

#include "tool/load/Unit.h"
#include <map>

namespace cudalint {

/// A unit's include folders in the order of the search, less those that the
/// machine with the GPU has of its own: the toolkit's and the C++ library's.
std::vector<std::string> portableIncludeDirs(const Unit &Input);

/// The headers that `Files` may reach through the unit's `-isystem` folders.
std::set<std::string> libraryHeadersOf(const Unit &Input,
                                       const std::set<std::string> &Files);

/// The texts of the stand-ins that `Files` include, by a path in `StandInDir`.
std::map<std::string, std::string>
standInsOf(const Unit &Input, const std::set<std::string> &Files);

} // namespace cudalint

#endif
