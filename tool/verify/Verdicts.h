#ifndef CUDALINT_TOOL_VERIFY_VERDICTS_H
#define CUDALINT_TOOL_VERIFY_VERDICTS_H

#include "tool/merge/Report.h"

namespace cudalint {

/// What cuda-access-verify said of one fix.
struct Verdict {
  /// "identical", "different", "not verified" and so on.
  std::string Result;
  std::string Reason;
  bool Passed = false;
  /// "faster", "slower" or "no measurable change". Empty unless it passed.
  std::string Change;
  double Before = 0, After = 0, Ratio = 0, Low = 0, High = 0;

  bool wins() const { return Passed && Change == "faster"; }
  bool rejects() const { return Result == "different" || Result == "failed"; }
};

/// The result of a run of cuda-access-verify.
class Verdicts {
public:
  /// Fails if the file is damaged or of a newer version, or if a source of
  /// `Units` is not what was verified.
  static llvm::Expected<Verdicts> read(llvm::StringRef File,
                                       llvm::ArrayRef<LintedUnit> Units);

  /// Null if the fix was not in the run.
  const Verdict *of(const FindingResult &Finding, const FixResult &Fix) const;
  bool rejectsAny() const;
  const std::string &device() const { return Device; }

private:
  std::string Device;
  llvm::StringMap<Verdict> ById;
};

} // namespace cudalint

#endif
