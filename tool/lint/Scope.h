#ifndef CUDALINT_TOOL_LINT_SCOPE_H
#define CUDALINT_TOOL_LINT_SCOPE_H

#include "tool/lint/Options.h"
#include "tool/scope/BaselineMatch.h"
#include "tool/scope/Changes.h"

namespace cudalint {

/// Which findings a run is about: those that the changes since a revision bear
/// on, and that a baseline does not hold.
class Scope {
public:
  /// Reads the baseline and asks git, so that both fail before any linting.
  static llvm::Expected<Scope> open(const Options &O, const Selection &Linted,
                                    UnitFinder &Finder);

  /// Takes out the units that the changes turned out not to bear on.
  void settle(std::vector<LintedUnit> &Units);

  /// Lays the baseline over the results, after updating it if that was asked.
  llvm::Error learn(llvm::ArrayRef<LintedUnit> Units, const Report &Whole);

  /// Takes all other findings out.
  void narrow(Report &R) const;

private:
  Scope(const Options &O, const Selection &Linted) : O(O), Linted(Linted) {}

  const Options &O;
  const Selection &Linted;
  /// By their files.
  std::map<std::string, Baseline> Baselines;
  std::vector<BaselineMatch> Accepted;
  std::optional<Changes> Named, Changed;
};

} // namespace cudalint

#endif
