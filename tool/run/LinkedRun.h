// Lints units with what the rest of their project says.
//
// A unit's imports follow from its summary, and that from its parse. So that it
// is parsed once, its worker waits, with its AST, until the summaries that it
// needs are made. One that cannot wait is linted again at the end, and so is
// one whose cached result had other imports.

#ifndef CUDALINT_TOOL_RUN_LINKEDRUN_H
#define CUDALINT_TOOL_RUN_LINKEDRUN_H

#include "tool/link/Link.h"
#include "tool/run/UnitPool.h"

namespace cudalint {

class LinkedRun : ImportSource {
public:
  LinkedRun(SourceTree &Tree, UnitFinder &Finder, const LintSettings &Settings);

  /// The results may rest on too few summaries, until they are settled.
  void lint(llvm::ArrayRef<LintedUnit *> Units);

  /// Makes the summaries that are missing, and lints again the units whose
  /// imports are not what they were.
  void settle(llvm::MutableArrayRef<LintedUnit> Units);

private:
  const UnitSummary *summaryOf(const std::string &File);
  void learn(const LintedUnit &U) override;
  std::optional<Imports> importsOf(const LintedUnit &U, bool Must,
                                   UnitPool &Pool) override;
  void summarise(const std::set<std::string> &Files, UnitPool &Pool);
  void shareWithEditor(const LintedUnit &U,
                       const std::set<std::string> &Consulted) const;

  SourceTree &Tree;
  const LintSettings &Settings;
  Resolver Names;
  std::optional<ResultCache> Cache;
  const Overlay NoTexts;
  std::deque<LintedUnit> SummaryOnly;
  /// The files whose summaries each waiting unit needs.
  std::map<const LintedUnit *, std::set<std::string>> Awaited;
  /// Each has its files and its summary. Empty for one that the cache lacks.
  std::map<std::string, std::optional<UnitResult>> Summaries;
};

} // namespace cudalint

#endif
