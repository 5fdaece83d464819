#ifndef CUDALINT_TOOL_RUN_LINTUNIT_H
#define CUDALINT_TOOL_RUN_LINTUNIT_H

#include "tool/parse/Parse.h"
#include "tool/worker/LintPass.h"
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
  void fields(auto &Visit) {
    Visit(Input, Checks, Result, IsExtraIncluder, IsSummaryOnly);
  }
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

/// Lints a unit in this process, in both passes if it needs them. Adds what it
/// asks of the disk to `Probes`. `Paused` is as for `parse`.
UnitResult lintHere(const LintedUnit &Job, const LintSettings &Settings,
                    const Overlay &Texts, Importer Import, FileProbes &Probes,
                    PausedParse *Paused, llvm::raw_ostream *Traces);

} // namespace cudalint

#endif
