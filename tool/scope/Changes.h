#ifndef CUDALINT_TOOL_SCOPE_CHANGES_H
#define CUDALINT_TOOL_SCOPE_CHANGES_H

#include "tool/load/UnitFinder.h"
#include "tool/merge/Report.h"
#include "tool/scope/Selection.h"
#include "llvm/ADT/StringSet.h"

namespace cudalint {

/// The files on which some changed files can have an effect.
class Changes {
public:
  /// Also narrows the selection of the tree to the files that changed or may
  /// include one that did.
  static llvm::Expected<Changes>
  since(llvm::StringRef Revision, const Selection &Linted, UnitFinder &Finder);

  /// The same, with `Paths` for the changes.
  static Changes to(llvm::ArrayRef<std::string> Paths, const Selection &Linted,
                    UnitFinder &Finder);

  /// Where a macro spells a header's name, only a parse tells what is included.
  /// Such units were kept in the selection; this takes out those that turned
  /// out to read no changed file.
  void settle(std::vector<LintedUnit> &Units, SourceTree &Tree);

  /// Takes out the findings that have no site and no note in those files.
  void hideOthers(Report &R) const;

private:
  void narrow(const Selection &Linted, UnitFinder &Finder);
  bool affect(llvm::StringRef File) const;

  /// Files, and folders that stand for all below them.
  llvm::StringSet<> Affected;
  /// The `headerKey` of each of them that is gone.
  llvm::StringSet<> Deleted;
  /// Other files that may include one through a macro.
  std::set<std::string> Doubtful;
};

} // namespace cudalint

#endif
