#ifndef CUDALINT_TOOL_VERIFY_WINNERS_H
#define CUDALINT_TOOL_VERIFY_WINNERS_H

#include "tool/verify/Verdicts.h"

namespace cudalint {

/// For each kernel, the fix that was shown correct and gained most.
class Winners {
public:
  /// `Refusal` says why a fix may not be applied whatever its verdict, or
  /// gives an empty string.
  Winners(const Report &R, const Verdicts &Measured,
          llvm::function_ref<std::string(const FixResult &)> Refusal);

  /// Also knows a winner again after other fixes have moved its code, or have
  /// made an edit that it shares with them.
  bool contain(const FindingResult &Finding, const FixResult &Fix) const;

  /// One line for each fix: that it was taken, or why it was left.
  llvm::ArrayRef<Remark> decisions() const { return Decisions; }

private:
  std::map<std::pair<std::string, std::string>, FixResult> ByKernel;
  std::vector<Remark> Decisions;
};

} // namespace cudalint

#endif
