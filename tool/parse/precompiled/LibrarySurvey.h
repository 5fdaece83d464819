#ifndef CUDALINT_TOOL_PARSE_PRECOMPILED_LIBRARYSURVEY_H
#define CUDALINT_TOOL_PARSE_PRECOMPILED_LIBRARYSURVEY_H

#include "tool/load/Toolkit.h"
#include "tool/load/Unit.h"

namespace cudalint {

/// The system headers that a unit's own files include. It preprocesses those
/// files alone, so it is quick, and wrong where they test a library's macro.
std::vector<std::string> surveyLibraries(const Unit &U, const Toolkit &Kit);

} // namespace cudalint

#endif
