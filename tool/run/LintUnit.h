#ifndef CUDALINT_TOOL_RUN_LINTUNIT_H
#define CUDALINT_TOOL_RUN_LINTUNIT_H

#include "tool/parse/Parse.h"
#include "tool/worker/Configuration.h"
#include "tool/worker/UnitResult.h"
#include "llvm/ADT/ArrayRef.h"
#include <chrono>

namespace cudalint {

/// A unit, and what linting it gave.
struct LintedUnit {
  Unit Input;
  UnitChecks Checks;
  UnitResult Result;
  /// It was not asked for, but includes a file that is to be fixed. It can
  /// refuse a fix, and adds nothing to a report. Such units come last.
  bool IsExtraIncluder = false;
  /// It is parsed for what it tells other units, and is not checked.
  bool IsSummaryOnly = false;

  bool reads(llvm::StringRef File) const;
};

struct LintSettings {
  ParseSettings Parse;
  Extras Wanted;
  unsigned Jobs = 1;
  /// For each unit. Zero means none.
  std::chrono::seconds TimeLimit{0};
  /// For each unit, in MiB. Zero means none.
  unsigned MemoryLimit = 0;
  /// Whether results are taken from the cache, and put in it.
  bool CacheResults = false;
  /// Where kernel traces and time profiles go. Empty for nowhere.
  std::string DebugDir;
};

/// Gives units their imports while they are linted.
struct ImportSource {
  /// Runs in the unit's process, and sees what `Learn` had when that began.
  std::function<Imports(const LintedUnit &, const UnitSummary &)> Guess;
  /// Is told of each result as it comes.
  std::function<void(const LintedUnit &)> Learn;
  /// Runs before the first process starts, with the units that need one.
  std::function<void(llvm::ArrayRef<LintedUnit *>)> Prepare;
};

/// Sets the result of each unit. Those that the cache lacks are linted, each in
/// a process of its own, with progress on a terminal. Without a `Source`, each
/// has the imports that its result holds so far.
void lintUnits(llvm::ArrayRef<LintedUnit *> Units, const LintSettings &Settings,
               const Overlay &Texts = {}, const ImportSource *Source = nullptr);

} // namespace cudalint

#endif
