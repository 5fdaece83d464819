#include "checks/access/Rewrites.h"
#include "checks/access/chunks/Interleave.h"
#include "checks/access/elements/StageElements.h"
#include "checks/access/rows/RowRewrites.h"
#include "checks/access/structs/StructRewrites.h"
#include "checks/access/swap/SwapAxes.h"
#include "checks/access/tile/StageTile.h"
#include "llvm/Support/TimeProfiler.h"

namespace cudalint {

/// Among fixes of equal rank, the earlier rewrite changes less or gains more.
static constexpr std::vector<RewriteResult> (*Rewrites[])(const Target &) = {
    swapAxes,          stageTile, interleave, alignSmallStructs, splitStructs,
    alignLargeStructs, vectorize, stageRows,  warpPerRow,        stageElements,
};

/// Code that is in no file of the project may launch a kernel that it can name.
static void assumeNoOtherCallers(Fix &Offered) {
  for (const clang::FunctionDecl *Changed : Offered.ChangedInterfaces)
    if (Changed->isExternallyVisible())
      Offered.Assumes.add(Assumption::Callers,
                          "assumes that no code out of view launches '" +
                              Changed->getNameAsString() + "'");
}

static unsigned rankOf(const RewriteResult &Result) {
  const auto *Offered = std::get_if<Fix>(&Result);
  return Offered
             ? (2 * static_cast<unsigned>(Offered->When)) + !Offered->isSafe()
             : UINT_MAX;
}

std::vector<RewriteResult> offerRewrites(const Target &Wanted) {
  if (Wanted.Wasteful.front()->State != Prediction::Predicted)
    return {Refusal{"any rewrite", "no order of the threads is known to suit "
                                   "addresses that cannot be predicted"}};
  const llvm::TimeTraceScope Timed("Rewrite", Wanted.Subject.Name);
  std::vector<RewriteResult> Results;
  for (const auto Rewrite : Rewrites)
    for (RewriteResult &Result : Rewrite(Wanted)) {
      if (auto *Offered = std::get_if<Fix>(&Result))
        assumeNoOtherCallers(*Offered);
      Results.insert(
          llvm::upper_bound(Results, rankOf(Result),
                            [](unsigned Rank, const RewriteResult &Other) {
                              return Rank < rankOf(Other);
                            }),
          std::move(Result));
    }
  return Results;
}

} // namespace cudalint
