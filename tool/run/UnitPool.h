#ifndef CUDALINT_TOOL_RUN_UNITPOOL_H
#define CUDALINT_TOOL_RUN_UNITPOOL_H

#include "tool/run/ResultCache.h"
#include "tool/run/StartPlan.h"
#include "tool/support/Progress.h"
#include "tool/support/Workers.h"

namespace cudalint {

class UnitPool;

/// Gives units their imports while they are linted.
class ImportSource {
public:
  virtual ~ImportSource() = default;
  /// Is told of a unit as soon as its result has its files and its summary.
  virtual void learn(const LintedUnit &U) = 0;
  /// Unless it `Must`, it may give nothing, and have the pool make summaries.
  virtual std::optional<Imports> importsOf(const LintedUnit &U, bool Must,
                                           UnitPool &Pool) = 0;
};

/// Sets the results of units. Those that the cache lacks are linted, each in a
/// process of its own, with progress on a terminal.
class UnitPool {
public:
  /// Without a `Source`, a unit has the imports that its result holds so far.
  UnitPool(const LintSettings &Settings, const Overlay &Texts,
           ImportSource *Source);

  void add(llvm::ArrayRef<LintedUnit *> Units);
  /// Starts a file's first unit soon. False if none was added, or if the cache
  /// had its result.
  bool hurry(const std::string &File);
  void run();

private:
  std::string work(const LintedUnit &U, AskParent Ask,
                   PausedParse *Paused) const;
  std::vector<SharedHeaders> planHeaders(llvm::ArrayRef<LintedUnit *> Units);
  SharedStart startOf(const Unit &First, SharedHeaders Shared) const;
  void take(LintedUnit &U, llvm::Expected<std::string> Bytes) const;

  const LintSettings &Settings;
  const Overlay &Texts;
  ImportSource *Source;
  std::optional<ResultCache> Cache;
  StartPlan Starts;
  WorkerPool Workers;
  Progress Bar;
  std::map<std::string, size_t> TaskOf;
};

/// Runs a pool that has no source of imports.
void lintUnits(llvm::ArrayRef<LintedUnit *> Units, const LintSettings &Settings,
               const Overlay &Texts = {});

} // namespace cudalint

#endif
