#ifndef CUDALINT_CHECKS_CHECK_FINDING_H
#define CUDALINT_CHECKS_CHECK_FINDING_H

#include "checks/rewrite/edit/Fix.h"
#include "clang/Basic/SourceLocation.h"
#include <functional>
#include <string>
#include <vector>

namespace cudalint {

struct KernelPrediction;
struct Kernel;

struct Note {
  clang::SourceLocation Where;
  std::string Message;
};

/// Which of a finding's fixes are to be worked out.
enum class FixesWanted : uint8_t {
  None,
  /// Enough to tell whether `--fix` mends it, with `--unsafe-fixes` or without.
  Count,
  All,
  /// Also those that differ from another in a number, for a GPU to choose from.
  Variants,
};

/// What the rewrites make of a finding.
struct Offers {
  /// Alternatives, the preferred one first. Findings in one kernel may carry
  /// the same fix.
  std::vector<Fix> Fixes;
  std::vector<Refusal> Refusals;
  /// Fixes that other units have yet to add their parts to.
  std::vector<Fix> Unfinished;
};

Offers sortOut(std::vector<RewriteResult> Results);

/// Whether mending a finding is likely to matter.
enum class Impact : uint8_t { Low, High };

/// One report of a check. All locations are file locations in user code.
struct Finding {
  clang::SourceLocation Where;
  std::string Message;
  /// Every place that the finding covers, `Where` first.
  std::vector<clang::SourceLocation> Sites;
  /// For a fault in a macro's body: where the macro is used.
  std::vector<clang::SourceLocation> Uses;
  std::vector<Note> Notes;
  /// Runs only for a finding that is shown, and after its check has returned.
  std::function<std::vector<RewriteResult>(FixesWanted)> Rewrite;
  /// The kernel that the finding was seen in, if any.
  const Kernel *Subject = nullptr;
  /// For wasteful accesses: the launch and the predictions behind the finding.
  const KernelPrediction *Under = nullptr;
  /// For wasteful accesses: the sectors that an average warp is likely to waste
  /// at all sites, over the whole kernel.
  double Cost = 0;
  /// Only waste can be low.
  Impact Matters = Impact::High;
  /// Nothing in the project launches `Subject`.
  bool IsUnlaunched = false;

  /// Sets `Rewrite`, for a finding that has one rewrite.
  void offer(std::function<RewriteResult()> Only) {
    Rewrite = [Only = std::move(Only)](FixesWanted) {
      return std::vector{Only()};
    };
  }
  Offers offers(FixesWanted Wanted = FixesWanted::All) const;

  bool isSuppressedAtEveryUse(
      llvm::function_ref<bool(clang::SourceLocation)> IsSuppressed) const {
    return !Uses.empty() && llvm::all_of(Uses, IsSuppressed);
  }
};

} // namespace cudalint

#endif
