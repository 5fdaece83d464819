// Lints units with what the rest of their project says.
//
// A unit's imports follow from its summary, and that from its parse. So that
// most units are parsed once, each worker links with the summaries that exist
// by then. When all exist, the few units that were told too little are linted
// again.

#ifndef CUDALINT_TOOL_RUN_LINKEDRUN_H
#define CUDALINT_TOOL_RUN_LINKEDRUN_H

#include "tool/link/Link.h"
#include "tool/run/ResultCache.h"

namespace cudalint {

class LinkedRun {
public:
  LinkedRun(SourceTree &Tree, UnitFinder &Finder, const LintSettings &Settings);

  /// The results may rest on too few summaries, until they are settled.
  void lint(std::vector<LintedUnit *> Units);

  /// Makes the summaries that are missing, and lints again the units whose
  /// imports are not what they were.
  void settle(llvm::MutableArrayRef<LintedUnit> Units);

private:
  const UnitSummary *summaryOf(const std::string &File);
  void learn(const LintedUnit &U);
  void summarise(const std::set<std::string> &Files);
  void shareWithEditor(const LintedUnit &U,
                       const std::set<std::string> &Consulted) const;

  const LintSettings &Settings;
  Resolver Names;
  std::optional<ResultCache> Cache;
  const ImportSource Source;
  /// Each has its files and its summary. Empty for one that the cache lacks.
  std::map<std::string, std::optional<UnitResult>> Summaries;
};

} // namespace cudalint

#endif
