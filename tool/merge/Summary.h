#ifndef CUDALINT_TOOL_MERGE_SUMMARY_H
#define CUDALINT_TOOL_MERGE_SUMMARY_H

#include "tool/merge/Report.h"
#include "llvm/Support/raw_ostream.h"

namespace cudalint {

struct Trouble {
  /// Has no line if the trouble is with a whole file.
  Place Where;
  std::string Message;
  /// Some code was not analysed.
  bool LeavesGap = false;
};

/// The files that did not parse cleanly, the functions that were not analysed
/// or are inactive, and the warnings.
std::vector<Trouble> troublesOf(const Report &R);

struct Tally {
  size_t Findings = 0;
  /// Those that `--fix` mends, and those that need `--unsafe-fixes` as well.
  size_t Fixable = 0, FixableUnsafely = 0;
};

Tally tallyAll(const Report &R);
/// The checks that have findings.
std::map<std::string, Tally> tallyByCheck(const Report &R);

/// Prints a table with a row for each check that has findings.
void printTally(const Report &R, llvm::raw_ostream &Out);

void printTroubles(const Report &R, bool OnlyGaps, llvm::raw_ostream &Out);

/// Prints the line that ends a run.
void printSummary(const Report &R, llvm::raw_ostream &Out);

} // namespace cudalint

#endif
