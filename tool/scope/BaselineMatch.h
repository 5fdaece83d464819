#ifndef CUDALINT_TOOL_SCOPE_BASELINEMATCH_H
#define CUDALINT_TOOL_SCOPE_BASELINEMATCH_H

#include "tool/merge/Report.h"
#include "tool/scope/Baseline.h"
#include "tool/scope/Selection.h"

namespace cudalint {

/// A baseline laid over one run, which may have seen only some of its files.
class BaselineMatch {
public:
  /// `File` is where the baseline is kept. `Whole` is the report on `Units`.
  BaselineMatch(Baseline Entries, llvm::StringRef File, const Selection &Linted,
                llvm::ArrayRef<LintedUnit> Units, const Report &Whole);

  /// Takes out the findings whose sites are all in the baseline, and says how
  /// many those were. A finding that is only partly new gets notes.
  void hide(Report &R) const;

  struct Update {
    /// The sites of the report, and the entries that this run could not judge.
    Baseline Entries;
    size_t Unjudged = 0, Dropped = 0;
  };

  Update updateBy(const Report &R) const;

private:
  /// For each key, the distinct sites that have it, in order of position.
  using Sites = std::map<SiteKey, std::map<unsigned, std::string>>;

  SiteKey keyOf(const FindingResult &F, const Site &S) const;
  Sites sitesOf(const Report &R) const;
  size_t countStale(const Sites &Found) const;
  bool isGone(const std::string &File) const;
  void followRenames(const Sites &Found);
  void findJudged(const Selection &Linted, llvm::ArrayRef<LintedUnit> Units,
                  const Report &Whole);

  Baseline Entries;
  std::string Root;
  /// The keys whose every site this run would have found.
  std::set<SiteKey> Judged;
};

} // namespace cudalint

#endif
