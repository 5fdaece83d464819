#include "checks/access/Rewrites.h"
#include "checks/access/chunks/Interleave.h"
#include "checks/access/columns/AcrossColumns.h"
#include "checks/access/elements/ElementMoves.h"
#include "checks/access/elements/StageElements.h"
#include "checks/access/flat/ReorderIndex.h"
#include "checks/access/rows/RowRewrites.h"
#include "checks/access/scratch/TransposeBuffer.h"
#include "checks/access/structs/StructRewrites.h"
#include "checks/access/swap/SwapAxes.h"
#include "checks/access/tile/StageTile.h"
#include "checks/analysis/Program.h"

namespace cudalint {

namespace {
struct AccessRewrite {
  llvm::StringLiteral Name;
  std::vector<RewriteResult> (*Run)(const Target &);
  /// The most that a fix of it can be.
  Applies Best = Applies::Always;
};
} // namespace

/// A loop's own test at run time assumes less than a copy of a run does.
static std::vector<RewriteResult> vectorizeRowsOrRuns(const Target &Wanted) {
  std::vector<RewriteResult> Rows = vectorize(Wanted);
  if (!Rows.empty() && std::holds_alternative<Fix>(Rows.front()))
    return Rows;
  std::vector<RewriteResult> Runs = vectorizeRuns(Wanted);
  return Runs.empty() ? Rows : Runs;
}

/// Among fixes of equal rank, the earlier rewrite changes less or gains more.
static constexpr AccessRewrite Rewrites[] = {
    {"swap-axes", swapAxes},
    {"reorder-index", reorderIndex},
    // The data may be narrower than the new block, or than the tile.
    {"reshape-block", reshapeBlock, Applies::OnRequest},
    // Barriers cost time where the matrix is narrow.
    {"stage-tile", stageTile, Applies::OnRequest},
    {"coarsen-tile", coarsenTile, Applies::OnRequest},
    // Few columns leave few blocks.
    {"across-columns", lanesAcrossColumns, Applies::OnRequest},
    // Short chunks and launches that do not fill the GPU lose.
    {"interleave", interleave, Applies::OnRequest},
    {"align", alignSmallStructs},
    {"soa", splitStructs},
    {"align", alignLargeStructs},
    {"vectorize", vectorizeRowsOrRuns},
    // A thread may use few of its elements, or others may use them too.
    {"transpose-buffer", transposeBuffer, Applies::OnRequest},
    // Tiles leave room for fewer blocks, which short rows and small launches
    // pay for.
    {"stage-rows", stageRows, Applies::OnRequest},
    // Short rows leave most lanes idle.
    {"warp-per-row", warpPerRow, Applies::OnRequest},
    // The gain hangs on the elements' size and on the rest of the kernel.
    {"stage-elements", stageElements, Applies::OnRequest},
};

std::vector<llvm::StringRef> accessRewrites() {
  std::vector<llvm::StringRef> Names;
  for (const AccessRewrite &Each : Rewrites)
    if (!llvm::is_contained(Names, Each.Name))
      Names.push_back(Each.Name);
  return Names;
}

std::vector<llvm::StringRef> helperGuards() {
  return {StagedMoves.guard(), CopyRows.guard()};
}

/// Code that is in no file of the project may launch a kernel that it can name.
static void assumeNoOtherCallers(Fix &Offered) {
  for (const clang::FunctionDecl *Changed : Offered.ChangedInterfaces)
    if (Changed->isExternallyVisible() ||
        !Changed->getASTContext().getSourceManager().isInMainFile(
            Changed->getLocation()))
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

std::vector<RewriteResult> offerRewrites(const Target &Wanted,
                                         FixesWanted Which) {
  if (Wanted.Wasteful.front()->State != Prediction::Predicted)
    return {Refusal{"any rewrite", "no order of the threads is known to suit "
                                   "addresses that cannot be predicted"}};
  if (Wanted.Subject.isCallable())
    return {Refusal{"any rewrite", "a library chooses its threads"}};
  if (fixedBlock(Wanted.Subject.Function))
    return {Refusal{"any rewrite", "'__block_size__' sets its blocks"}};
  bool Presumes = false;
  for (const Prediction *Wasteful : Wanted.Wasteful) {
    if (Wasteful->Subject->By > Mover::Library)
      return {Refusal{"any rewrite", "a library makes the access"}};
    Presumes |= Wanted.Unit.trace(Wanted.Subject)
                    .Contiguous.contains(Wasteful->Subject->Address->Base);
  }
  std::vector<RewriteResult> Results;
  for (const AccessRewrite &Each : Rewrites) {
    if (Which == FixesWanted::Count && Each.Best != Applies::Always)
      continue;
    for (RewriteResult &Result : Each.Run(Wanted)) {
      std::visit([&](auto &Made) { Made.Rewrite = Each.Name; }, Result);
      if (auto *Offered = std::get_if<Fix>(&Result)) {
        Offered->When = std::max(Offered->When, Each.Best);
        // On a transposed tensor it would do the opposite.
        if (Presumes)
          Offered->When = std::max(Offered->When, Applies::OnRequest);
        assumeNoOtherCallers(*Offered);
      }
      Results.insert(
          llvm::upper_bound(Results, rankOf(Result),
                            [](unsigned Rank, const RewriteResult &Other) {
                              return Rank < rankOf(Other);
                            }),
          std::move(Result));
    }
  }
  return Results;
}

} // namespace cudalint
