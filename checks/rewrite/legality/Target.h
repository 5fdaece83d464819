// The rules that all rewrites of wasteful accesses share. A rewrite gets a
// `Target`, asks this folder what holds in every build and for every caller,
// and gives a `Fix` with its assumptions, or a `Refusal` with its reason.

#ifndef CUDALINT_CHECKS_REWRITE_LEGALITY_TARGET_H
#define CUDALINT_CHECKS_REWRITE_LEGALITY_TARGET_H

#include "checks/analysis/Program.h"
#include "checks/analysis/warp/Prediction.h"
#include "checks/rewrite/edit/Fix.h"

namespace cudalint {

/// The wasteful accesses that a rewrite is asked to mend.
struct Target {
  Program &Unit;
  const Kernel &Subject;
  const KernelPrediction &Under;
  llvm::ArrayRef<const Prediction *> Wasteful;
  bool WantsVariants = false;
};

/// The rewrite under its first setting, and under the others if variants are
/// wanted and there is a fix to vary. Those wait for a GPU to choose them.
template <typename Setting>
std::vector<RewriteResult> variantsOf(const Target &Wanted,
                                      llvm::ArrayRef<Setting> Settings,
                                      auto Rewrite) {
  std::vector<RewriteResult> Results = {Rewrite(Settings.front())};
  if (Wanted.WantsVariants && std::holds_alternative<Fix>(Results.front()))
    for (const Setting &Other : Settings.drop_front())
      if (RewriteResult Result = Rewrite(Other);
          std::holds_alternative<Fix>(Result)) {
        std::get<Fix>(Result).When = Applies::OnRequest;
        Results.push_back(std::move(Result));
      }
  return Results;
}

} // namespace cudalint

#endif
