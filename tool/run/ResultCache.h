#ifndef CUDALINT_TOOL_RUN_RESULTCACHE_H
#define CUDALINT_TOOL_RUN_RESULTCACHE_H

#include "tool/parse/precompiled/FileProbes.h"
#include "tool/run/LintUnit.h"
#include <optional>

namespace cudalint {

/// Two units with the same key parse alike, and have the same summary.
std::string parseKeyOf(const Unit &U);

/// The results of earlier runs. An entry is found by all that a worker is told,
/// and holds while all that the worker saw of the disk stands. The object
/// remembers what it has seen of the disk, so it serves one batch of units.
class ResultCache {
public:
  explicit ResultCache(const LintSettings &Settings);

  std::optional<UnitResult> find(const LintedUnit &U);

  /// Stores the summary on its own too. A failure is not stored, as it may
  /// pass.
  void store(const LintedUnit &U, const UnitResult &Result,
             const FileProbes &Probes) const;

private:
  std::string pathOf(const LintedUnit &U, bool OfSummary) const;

  std::string CacheDir;
  /// The part of the key that all units share.
  std::string RunKey;
  Extras Wanted;
  ProbeChecker Checker;
};

} // namespace cudalint

#endif
