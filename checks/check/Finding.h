#ifndef CUDALINT_CHECKS_CHECK_FINDING_H
#define CUDALINT_CHECKS_CHECK_FINDING_H

#include "checks/rewrite/edit/Fix.h"
#include "clang/Basic/SourceLocation.h"
#include <string>
#include <vector>

namespace cudalint {

struct KernelPrediction;
struct Kernel;

struct Note {
  clang::SourceLocation Where;
  std::string Message;
};

/// One report of a check. All locations are file locations in user code.
struct Finding {
  clang::SourceLocation Where;
  std::string Message;
  /// Every place that the finding covers, `Where` first.
  std::vector<clang::SourceLocation> Sites;
  std::vector<Note> Notes;
  /// Alternatives, the preferred one first. Findings in one kernel may carry
  /// the same fix.
  std::vector<Fix> Fixes;
  std::vector<Refusal> Refusals;
  /// The kernel that the finding was seen in, if any.
  const Kernel *Subject = nullptr;
  /// For wasteful accesses: the launch and the predictions behind the finding.
  const KernelPrediction *Under = nullptr;
  /// For wasteful accesses: the sectors that an average warp is likely to waste
  /// at all sites, over the whole kernel.
  double Cost = 0;

  void offer(RewriteResult Result) {
    if (auto *Offered = std::get_if<Fix>(&Result))
      Fixes.push_back(std::move(*Offered));
    else
      Refusals.push_back(std::get<Refusal>(std::move(Result)));
  }
};

} // namespace cudalint

#endif
