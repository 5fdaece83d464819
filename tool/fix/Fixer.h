#ifndef CUDALINT_TOOL_FIX_FIXER_H
#define CUDALINT_TOOL_FIX_FIXER_H

#include "tool/fix/EditSet.h"
#include "tool/load/UnitFinder.h"
#include "tool/merge/Report.h"
#include "tool/support/ReplaceFiles.h"

namespace cudalint {

/// Applies fixes to copies of the sources in memory, and lints those again.
class Fixer {
public:
  using Filter =
      llvm::function_ref<bool(const ReportedFinding &, const FixResult &)>;

  Fixer(std::vector<LintedUnit> Units, SourceTree &Tree, IncludeGraph &Graph,
        UnitFinder &Finder, const LintSettings &Settings)
      : Units(std::move(Units)), Tree(Tree), Graph(Graph), Finder(Finder),
        Settings(Settings) {}

  /// Takes each finding's first fix that `Permits` allows and that leaves the
  /// code compiling, in other files that include it too. Fixes that overlap
  /// wait for a later round. Returns the report on the fixed sources. `Narrow`
  /// takes out of each round's report the findings that are not to be fixed or
  /// shown. A new header may hold a helper that several files need, and
  /// `replacements` cannot express that.
  llvm::Expected<Report>
  run(Filter Permits, llvm::function_ref<void(Report &)> Narrow = nullptr,
      bool MayAddHeaders = false);

  /// As linted with the fixes made.
  std::vector<LintedUnit> takeUnits() { return std::move(Units); }
  std::vector<FileChange> changes() const;

  /// What turns the files as they were into those of `changes`.
  const FileReplacements &replacements() const { return Merged; }

  /// One line for each fix that was tried and withdrawn, or never reached.
  std::vector<Remark> dropped() const {
    const auto Remarks = llvm::make_second_range(Dropped);
    return {Remarks.begin(), Remarks.end()};
  }

private:
  struct Choice {
    ReportedFinding Finding;
    FixResult Fix;
  };

  /// The sources with some fixes made, and the units that read a changed file.
  struct Trial {
    Overlay Texts;
    FileReplacements Edits;
    std::map<size_t, LintedUnit> Relinted;
    /// How the fixes broke the code. Empty if they did not.
    std::string Damage;
  };

  std::vector<Choice> choose(const Report &R, Filter Permits) const;
  /// Lints the project's other units that include a file which is to change.
  /// False if there are none.
  bool addExtraIncluders(llvm::ArrayRef<Choice> Choices);
  /// Notes the choices that `R` no longer offers, as an includer refuses them.
  void noteRefusals(llvm::ArrayRef<Choice> Choices, const Report &R);
  void drop(const Choice &Given, const std::string &Reason);
  /// Turns the withdrawn fixes into refusals, so that no report promises them.
  void refuseWithdrawn(Report &R) const;
  llvm::Error load(const std::string &File);
  llvm::Expected<Trial> attempt(llvm::ArrayRef<Choice> Choices);
  void relint(llvm::ArrayRef<std::string> Changed, Trial &T) const;
  void keep(Trial Sound);
  /// False if nothing changes.
  bool moveHelpers();
  /// Keeps as many of the choices as can be kept.
  llvm::Error applySound(llvm::ArrayRef<Choice> Choices);

  std::vector<LintedUnit> Units;
  SourceTree &Tree;
  IncludeGraph &Graph;
  UnitFinder &Finder;
  const LintSettings &Settings;
  Overlay Original, Current;
  FileReplacements Merged;
  size_t Applied = 0;
  /// Why each fix was withdrawn. Its offsets move between rounds, so it is
  /// known by its finding.
  std::map<std::string, std::string> Withdrawn;
  /// The files whose includers have all been linted.
  std::set<std::string> Followed;
  /// Each with the finding and rewrite that it is about.
  std::vector<std::pair<std::string, Remark>> Dropped;
};

} // namespace cudalint

#endif
