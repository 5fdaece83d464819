#ifndef CUDALINT_TOOL_MERGE_REPORT_H
#define CUDALINT_TOOL_MERGE_REPORT_H

#include "tool/load/IncludeGraph.h"
#include "tool/run/LintUnit.h"
#include <optional>

namespace cudalint {

/// From best to worst.
enum class FileStatus : uint8_t { Parsed, Recovered, Failed };

struct FileReport {
  std::string File;
  FileStatus Status = FileStatus::Parsed;
  /// What went wrong and what would help, on one line. Only a file that was
  /// parsed as a unit has one.
  std::string Trouble;
};

struct ReportedFinding : FindingResult {
  /// The index of the unit that it was taken from.
  size_t UnitIndex = 0;
  /// Its place from 1 in the order of likely cost, once that is worked out.
  size_t Rank = 0;
  /// `WarningsAsErrors` names its check.
  bool IsError = false;
  /// Under `--profile`: the time that the command spent in its kernel.
  double KernelMicroseconds = 0;
  /// For the HTML page: a rewrite, and what it makes of `Lanes`.
  std::pair<std::string, LanePattern> Fixed = {};
};

struct BaselineUse {
  /// Findings that it took out of the report.
  size_t Hidden = 0;
  /// Entries for sites that are no longer found.
  size_t Stale = 0;
};

/// The results of all units as one, in order of file and position.
struct Report {
  std::vector<ReportedFinding> Findings;
  std::vector<FileReport> Files;
  /// Each instantiation that was analysed.
  std::vector<KernelResult> Kernels;
  /// How many written definitions were analysed in full.
  size_t AnalysedKernels = 0;
  /// In one instantiation of each.
  size_t Accesses = 0, UnpredictedAccesses = 0;
  /// One entry for each written definition that was not, and for each device
  /// lambda or functor that no kernel reaches.
  std::vector<Gap> KernelGaps;
  std::vector<Gap> HostGaps;
  /// Kernels, and host functions that use CUDA, in `#if` branches that no unit
  /// took.
  std::vector<Gap> InactiveKernels, InactiveFunctions;
  /// There are kernels, but macros keep every one of them out.
  bool IsAllInactive = false;
  std::set<Remark> Warnings;
  /// How many fixes were applied, under `--fix`.
  std::optional<size_t> Fixed;
  /// Set if a baseline was applied.
  std::optional<BaselineUse> Accepted;

  size_t countFiles(FileStatus Status) const;
  bool isComplete() const;
};

Report mergeResults(llvm::ArrayRef<LintedUnit> Units, SourceTree &Tree,
                    IncludeGraph &Graph);

} // namespace cudalint

#endif
