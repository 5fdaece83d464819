#ifndef CUDALINT_TOOL_RUN_STARTPLAN_H
#define CUDALINT_TOOL_RUN_STARTPLAN_H

#include "tool/parse/precompiled/HeaderSurvey.h"
#include "tool/run/LintUnit.h"

namespace cudalint {

/// Headers that several units begin with, to be parsed once for all of them.
struct SharedHeaders {
  /// The same for those units. Empty for a unit that shares nothing.
  std::string Key;
  std::vector<std::string> Headers;
};

class StartPlan {
public:
  /// Gives each unit its share. Its `Libraries` must be set. Units of earlier
  /// calls count too.
  std::vector<SharedHeaders> add(llvm::ArrayRef<LintedUnit *> Units,
                                 llvm::ArrayRef<HeaderSurvey> Surveys,
                                 const Toolkit &Kit);

private:
  std::set<std::string> Chosen;
};

} // namespace cudalint

#endif
