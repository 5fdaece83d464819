#ifndef CUDALINT_TOOL_MERGE_CROSSUNITFIXES_H
#define CUDALINT_TOOL_MERGE_CROSSUNITFIXES_H

#include "tool/merge/Report.h"
#include "llvm/ADT/StringSet.h"

namespace cudalint {

/// Any text has the empty word.
bool hasWord(llvm::StringRef Text, llvm::StringRef Word);

/// A file of the project that has a word, and that none of some units reads.
std::optional<std::string> findUnreadUser(llvm::StringRef Word,
                                          llvm::ArrayRef<LintedUnit> Readers,
                                          SourceTree &Tree);

/// A rewrite sees one unit. This withdraws the fixes that the rest of the
/// project makes wrong.
class CrossUnitFixes {
public:
  CrossUnitFixes(llvm::ArrayRef<LintedUnit> Units, SourceTree &Tree,
                 IncludeGraph &Graph);

  /// Turns such fixes of `F` into refusals. `Same` holds every unit's version
  /// of the finding.
  void refuseUnsound(ReportedFinding &F, llvm::ArrayRef<ReportedFinding> Same);

private:
  std::string refusal(const FixResult &Fix, const ReportedFinding &F,
                      llvm::ArrayRef<ReportedFinding> Same);
  /// A file of the project that no unit read and that launches the kernel.
  std::optional<std::string> unreadLauncher(const ChangedKernel &Kernel);

  llvm::ArrayRef<LintedUnit> Units;
  SourceTree &Tree;
  IncludeGraph &Graph;
  llvm::StringSet<> ReadFiles;
  /// For each project root, the unread files that may hold a launch.
  llvm::StringMap<std::vector<std::string>> UnreadFiles;
};

} // namespace cudalint

#endif
