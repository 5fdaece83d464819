#ifndef CUDALINT_TOOL_PARSE_PRECOMPILED_HEADERSURVEY_H
#define CUDALINT_TOOL_PARSE_PRECOMPILED_HEADERSURVEY_H

#include "tool/load/Toolkit.h"
#include "tool/load/Unit.h"

namespace cudalint {

struct HeaderSurvey {
  /// Headers that the unit includes, directly or not, before all else.
  struct Start {
    /// A path in quotes, or a system header's name in brackets.
    std::vector<std::string> Headers;
    /// The size of the project's files that they bring in.
    uint64_t Bytes = 0;

    void fields(auto &Visit) { Visit(Headers, Bytes); }
  };

  /// The system headers that the unit's own files include.
  std::vector<std::string> Libraries;
  /// Each reads further than the one before. The first has no headers.
  std::vector<Start> Starts;

  void fields(auto &Visit) { Visit(Libraries, Starts); }
};

/// Preprocesses a unit's own files alone, so it is quick, and wrong where they
/// test a library's macro.
HeaderSurvey surveyHeaders(const Unit &U, const Toolkit &Kit);

} // namespace cudalint

#endif
