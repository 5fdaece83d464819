#ifndef CUDALINT_TOOL_LINT_OPTIONS_H
#define CUDALINT_TOOL_LINT_OPTIONS_H

#include "checks/check/Finding.h"
#include "tool/merge/Rank.h"
#include "llvm/Support/Error.h"
#include <cstdint>
#include <string>
#include <vector>

namespace cudalint {

enum class Format : uint8_t { Text, Json, Sarif, GitHub };

/// The command line. docs/usage.md describes each option.
struct Options {
  std::vector<std::string> Paths;
  std::vector<std::string> Excludes;
  std::vector<std::string> CompilerFlags;
  /// If not empty, only these rewrites are shown or applied.
  std::vector<std::string> Rewrites;
  std::string Database;
  std::string CudaPath;
  std::string Checks;
  std::string Threshold;
  std::string BaselineFile;
  std::string NewBaselineFile;
  std::string ChangedSince;
  std::string ExportFile;
  std::string BundleDir;
  std::string VerifiedFile;
  std::string HtmlFile;
  std::string DebugDir;
  /// A shell command. It implies `Verify`.
  std::string Profiled;
  /// For cuda-access-verify.
  std::vector<std::string> VerifyArguments;
  Format Output = Format::Text;
  Order Sort = Order::Cost;
  std::optional<Impact> MinImpact;
  /// For where neither that nor a project file gives one.
  Impact DefaultImpact = Impact::Low;
  unsigned Jobs = 0;
  unsigned TimeLimitSeconds = 300;
  unsigned MemoryLimit = 4096;
  bool NoBaseline = false;
  bool Quiet = false;
  bool Verbose = false;
  bool WithIncluders = false;
  bool ListChecks = false;
  bool SummaryOnly = false;
  bool Explain = false;
  bool Diff = false;
  bool Fix = false;
  bool UnsafeFixes = false;
  bool Verify = false;
  bool NoCache = false;
  bool NoShortcuts = false;
  bool RealTorchHeaders = false;
  bool AllowIncomplete = false;

  bool usesVerdicts() const { return Verify || !VerifiedFile.empty(); }
  bool makesFixes() const { return Fix || Diff || !ExportFile.empty(); }
  bool needsHarnesses() const {
    return !BundleDir.empty() || !HtmlFile.empty() || usesVerdicts();
  }
};

/// Prints and exits on `--help`, `--version`, `--describe` and `--completion`.
llvm::Expected<Options> parseOptions(int Count, const char *const *Arguments);

/// Names the first wrong value or combination.
llvm::Error checkOptions(const Options &O);

} // namespace cudalint

#endif
