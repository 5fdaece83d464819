#ifndef CUDALINT_TOOL_LINT_FIXES_H
#define CUDALINT_TOOL_LINT_FIXES_H

#include "tool/fix/Fixer.h"
#include "tool/lint/Options.h"
#include "tool/verify/Verdicts.h"

namespace cudalint {

/// What it takes to lint changed sources again.
struct LintedProject {
  SourceTree &Tree;
  IncludeGraph &Graph;
  UnitFinder &Finder;
  const LintSettings &Settings;
  /// Takes the findings that are not wanted out of a report.
  llvm::function_ref<void(Report &)> Narrow;

  Fixer fixerOf(std::vector<LintedUnit> Units) const {
    return {std::move(Units), Tree, Graph, Finder, Settings};
  }
};

/// Does all that the options ask for with the fixes of a report: bundles,
/// verifies, shows, exports or makes them. Leaves `R` as the report on the
/// files as they now are, and tells whether a GPU rejected any fix.
llvm::Expected<bool> handleFixes(Report &R, std::vector<LintedUnit> Units,
                                 const LintedProject &Sources,
                                 const Options &O);

} // namespace cudalint

#endif
