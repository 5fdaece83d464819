#ifndef CUDALINT_TOOL_REPORT_CHANGES_H
#define CUDALINT_TOOL_REPORT_CHANGES_H

#include "tool/load/UnitFinder.h"
#include "tool/report/Report.h"
#include "tool/report/Selection.h"
#include "llvm/ADT/StringSet.h"

namespace cudalint {

/// The files on which the changes since a revision can have an effect.
class Changes {
public:
  /// Also narrows the selection of the tree to the files that changed or may
  /// include one that did.
  static llvm::Expected<Changes>
  since(llvm::StringRef Revision, const Selection &Linted, UnitFinder &Finder);

  /// Takes out the findings that have no site and no note in those files.
  void hideOthers(Report &R) const;

private:
  bool affect(llvm::StringRef File) const;

  /// Files, and folders that stand for all below them.
  llvm::StringSet<> Affected;
};

} // namespace cudalint

#endif
