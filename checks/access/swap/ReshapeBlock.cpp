// reshape-block: gives a kernel whose blocks are narrow or tiny a block of 256
// threads that is at least a warp wide, along whichever axis is fast in memory.
//
//   update<<<grid, dim3(4, 4)>>>(...);
//
//   update<<<dim3((grid.x * 4 + 31) / 32, (grid.y * 4 + 7) / 8), dim3(32,
//   8)>>>(...);

#include "checks/access/swap/SwapAxes.h"
#include "checks/rewrite/legality/Instantiations.h"
#include "checks/rewrite/legality/TracedBody.h"
#include "checks/rewrite/steps/LaunchEdits.h"
#include "checks/rewrite/steps/Positions.h"
#include "checks/rewrite/steps/Profit.h"
#include "checks/rewrite/steps/Regridding.h"
#include "llvm/Support/FormatVariadic.h"

using llvm::formatv;

namespace cudalint {

/// The first is offered, and the others are its variants.
static constexpr Shape Blocks[] = {{32, 8}, {64, 4}, {128, 2}};

static bool suits(const Target &Wanted, Shape Block, bool Swaps) {
  LaunchConfig New = Wanted.Under.Launched;
  New.Grid = {};
  New.Block = {Block.Width, Block.Height, 1};
  if (Swaps)
    std::swap(New.Block[0], New.Block[1]);
  return mendsWithoutHarm(Wanted,
                          predictAnew(Wanted, Wanted.Unit.trace(Wanted.Subject),
                                      New, Swaps ? YFirst : HardwareOrder));
}

static RewriteResult reshape(const Target &Wanted, Shape Block, bool Swaps) {
  Program &Unit = Wanted.Unit;
  return rewriteInstantiations(
      Wanted, Sway::Expression,
      [&](const Kernel &Instance, const KernelTrace &Trace) {
        Fix Draft{.Title = formatv("launch blocks of {0}x{1} threads{2}",
                                   Block.Width, Block.Height,
                                   Swaps ? ", with x and y swapped" : ""),
                  .Launch = {.SwapsBlock = Swaps,
                             .SwapsGrid = Swaps,
                             .Tile = Block,
                             .Block = Block}};
        assumeOfTraits(traitsOf(Unit, Instance), Draft);
        Editor Edits(Unit.context());
        requireAnyGrid(Unit, Instance, Trace, Draft, Edits);
        changeLaunches(Unit, Instance, Draft, Edits);
        if (Swaps)
          declarePositions(Unit, Instance, withAxesSwapped(), {}, Edits);
        return Edits.finish(std::move(Draft));
      });
}

std::vector<RewriteResult> reshapeBlock(const Target &Wanted) {
  const LaunchConfig &Old = Wanted.Under.Launched;
  if (Old.Assumed || Old.Block[1] == 1 || Old.Block[2] > 1)
    return {};
  const bool Swaps = !suits(Wanted, Blocks[0], false);
  // swap-axes serves a block that is a warp high as it is.
  if (Swaps && (Old.Block[1] >= WarpSize || !suits(Wanted, Blocks[0], true)))
    return {};
  if (std::string Why = refusalToMoveWork(Wanted); !Why.empty())
    return {Refusal{.Reason = std::move(Why)}};
  return variantsOf(Wanted, llvm::ArrayRef(Blocks),
                    [&](Shape Block) { return reshape(Wanted, Block, Swaps); });
}

} // namespace cudalint
