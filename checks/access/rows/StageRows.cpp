// stage-rows: cuts a loop along each thread's row into tiles. The lanes of a
// warp move a tile together, and each then works on its own row of it, in the
// original order. Only lanes that are at the same place cooperate, so guards
// and early returns need no change and there is no barrier. A block that is
// larger than the tiles runs the original loop.
//
//   for (int k = 0; k < n; ++k)
//     sum += row[k];
//
//   for (int k = 0; k < n;) {
//     const int count = n - k < 32 ? n - k : 32;
//     copyRows<false>(tile, &row[k], count);
//     for (int column = 0; column < count; ++column, ++k)
//       sum += tile[thread][column];
//   }

#include "checks/access/rows/RowRewrites.h"
#include "checks/access/rows/RowTiles.h"
#include "checks/rewrite/edit/Spelling.h"
#include "checks/rewrite/edit/Statements.h"
#include "checks/rewrite/legality/IndexUses.h"
#include "checks/rewrite/legality/Instantiations.h"
#include "checks/rewrite/legality/Resources.h"
#include "checks/rewrite/legality/Rounding.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;
using llvm::formatv;

namespace cudalint {

constexpr Helper CopyRows = {
    "copyRows",
#include "checks/access/rows/CopyRows.cuh.inc"
};

static constexpr size_t FewAccesses = 8;

namespace {

class RowStager {
public:
  RowStager(const Target &Wanted, const Kernel &Instance,
            const KernelTrace &Trace)
      : Wanted(Wanted), Instance(Instance), Written(Instance.Written),
        Code(Instance, Trace), Loops(findRowLoops(Wanted, Instance, Trace)),
        Edits(Wanted.Unit.context()) {}

  RewriteResult run() {
    for (const RowLoop &Found : Loops)
      Plans.push_back(
          planTiles(Found, Code, [](const RowLoop::Stream &) { return true; }));
    requireTarget(Wanted, Plans, Edits);
    requireBuiltins(Written, Edits);
    if (!Edits.refused())
      chooseTiles();
    if (Edits.refused())
      return Edits.finish(Draft);

    addHelper(CopyRows, Written, Edits);
    declareTiles();
    for (const RowTiles &Plan : Plans) {
      rewrite(Plan);
      assumeApart(Plan, Draft);
      assumeSameFusion(Code.trace(), *Plan.Loop->Traced, LoopChange::Reshaped,
                       Draft);
    }
    if (hasRepeatedUpdates(Wanted.Unit, Instance))
      Draft.Assumes.add(Assumption::Order,
                        "may change the outcome of a race, as threads that "
                        "differ only in y or z update the same element");
    return Edits.finish(Draft);
  }

private:
  /// Loops take turns with the tiles. These are as wide as there is room for.
  void chooseTiles() {
    Program &Unit = Wanted.Unit;
    Threads = largestBlock(Unit, Instance);
    int64_t Smallest = SectorBytes;
    int64_t Largest = 0;
    for (const Kernel *Any : instantiationsOf(Unit, Instance))
      for (const RowLoop &Found : findRowLoops(Wanted, *Any, Unit.trace(*Any)))
        for (const RowLoop::Stream &Stream : Found.Streams) {
          Smallest = std::min(Smallest, Stream.Accesses.front()->Size);
          Largest = std::max(Largest, Stream.Accesses.front()->Size);
        }
    for (const RowTiles &Plan : Plans)
      for (const RowTiles::Row &Row : Plan.Rows)
        Tiles.try_emplace({Row.Type, Row.Tile});
    const auto Bytes = [&] {
      return Threads * (Columns + 1) * Largest *
             static_cast<int64_t>(Tiles.size());
    };
    while (Columns > 1 && Bytes() > sharedRoom(Unit, Instance))
      Columns /= 2;
    if (Columns * Smallest < SectorBytes / 2 || Columns * Largest < SectorBytes)
      Edits.refuse(formatv("tiles for blocks of up to {0} threads would not "
                           "fit in shared memory",
                           Threads));
    takeSharedMemory(Unit, Instance, Bytes(), Draft, Edits);
    takeRegisters(Unit, Instance,
                  std::min<int64_t>(Columns * Largest / 4, WarpSize), Draft,
                  Edits);
  }

  void declareTiles() {
    std::vector<std::string> Lines;
    for (auto &[Key, Tile] : Tiles) {
      Tile = Edits.freshName("tile", Written);
      Lines.push_back(formatv("__shared__ {0} {1}[{2}][{3} + 1];", Key.first,
                              Tile, Threads, Columns));
    }
    Thread = Edits.freshName("thread", Written);
    Lines.push_back("const int " + Thread +
                    " = (threadIdx.z * blockDim.y + threadIdx.y) * "
                    "blockDim.x + threadIdx.x;");
    prepend(Written, Lines, Edits);
    Count = Edits.freshName("count", Written);
    Column = Edits.freshName("column", Written);
  }

  void rewrite(const RowTiles &Plan) {
    const RowLoop &Loop = *Plan.Loop;
    const std::string Left =
        formatv("{0} - {1}{2}", asFactor(Loop.Bound, Edits),
                Loop.Counter->getName(), Loop.Inclusive ? " + 1" : "");
    PiecewiseLoop New{
        .Comment = "Each thread needs a line of the tile.",
        .Condition =
            formatv("blockDim.x * blockDim.y * blockDim.z <= {0}", Threads),
        .Before = {formatv("const int {0} = {1} < {2} ? {1} : {2};", Count,
                           Left, Columns)},
        .Index = Column,
        .Length = Count};
    for (const RowTiles::Row &Row : Plan.Rows) {
      const std::string &Tile = Tiles[{Row.Type, Row.Tile}];
      std::string Address = Row.Address.Current;
      if (Row.Address.MayWrap)
        New.Condition +=
            formatv(" && {0} < {1}", Row.Address.First, Row.Address.End);
      if (Row.Address.MayWrap && Row.Stream->Address->has(FromMemory))
        New.Condition.insert(0, spellLengthTest(Loop, 1, Edits) + " && ");
      if (Row.Stored) {
        Address = Edits.freshName("row", Written);
        New.Before.push_back(formatv("{0} *const {1} = {2};", Row.Type, Address,
                                     Row.Address.Current));
        New.After.push_back(
            formatv("copyRows<true>({0}, {1}, {2});", Tile, Address, Count));
      }
      if (Row.Loaded)
        New.Before.push_back(
            formatv("copyRows<false>({0}, {1}, {2});", Tile, Address, Count));
      for (const Access *A : Row.Stream->Accesses)
        New.Elements.emplace_back(
            Code.copyBy(*A) ? Code.copyBy(*A) : A->Site,
            formatv("{0}[{1}][{2}]", Tile, Thread, Column));
    }
    // Unrolling lets the tile's other loads overlap.
    if (llvm::all_of(
            Loop.Accesses,
            [&](const Access *A) { return A->Inside == Loop.Traced; }) &&
        Loop.Accesses.size() <= FewAccesses)
      New.InnerPragma = formatv("unroll {0}", Columns);
    writePiecewise(New, Loop, Code, Edits);
  }

  const Target &Wanted;
  const Kernel &Instance;
  const FunctionDecl *Written;
  TracedBody Code;
  std::vector<RowLoop> Loops;
  std::vector<RowTiles> Plans;
  Editor Edits;
  Fix Draft{.Title = "move the rows through tiles in shared memory"};
  /// The name of each tile, by its type and number.
  std::map<std::pair<std::string, unsigned>, std::string> Tiles;
  int64_t Threads = 0;
  int64_t Columns = WarpSize;
  std::string Thread, Count, Column;
};

} // namespace

std::vector<RewriteResult> stageRows(const Target &Wanted) {
  if (!walksTargetedRow(Wanted))
    return {};
  return {rewriteInstantiations(
      Wanted, Sway::Type,
      [&](const Kernel &Instance, const KernelTrace &Trace) {
        return RowStager(Wanted, Instance, Trace).run();
      })};
}

} // namespace cudalint
