// coarsen-tile: stage-tile as the textbook has it. A block of 32x8 threads
// takes a tile of 32x32 elements, so each thread has four loads in flight.
//
//   __shared__ float inTile[32][32 + 1];
//   for (int pass = 0; pass < 4; ++pass)
//     inTile[threadIdx.y + 8 * pass][threadIdx.x] = in[y * cols + x];
//   __syncthreads();
//   for (int pass = 0; pass < 4; ++pass)
//     out[x * rows + y] = inTile[threadIdx.x][threadIdx.y + 8 * pass];

#include "checks/access/tile/Division.h"
#include "checks/access/tile/StageTile.h"
#include "checks/access/tile/TilePlan.h"
#include "checks/analysis/ast/Source.h"
#include "checks/rewrite/edit/Spelling.h"
#include "checks/rewrite/edit/Statements.h"
#include "checks/rewrite/edit/Style.h"
#include "checks/rewrite/legality/Instantiations.h"
#include "checks/rewrite/legality/KernelTraits.h"
#include "checks/rewrite/legality/Mutation.h"
#include "checks/rewrite/legality/Resources.h"
#include "checks/rewrite/steps/LaunchEdits.h"
#include "checks/rewrite/steps/Positions.h"
#include "checks/rewrite/steps/Regridding.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;
using llvm::formatv;

namespace cudalint {

static constexpr unsigned Side = 32;
/// The heights of the block. The first is offered, and the others are variants.
static constexpr unsigned Heights[] = {8, 4};

namespace {

class Coarsener {
public:
  Coarsener(Program &Unit, const Kernel &Subject, const KernelTrace &Trace,
            unsigned Height)
      : Unit(Unit), Subject(Subject), Code(Subject, Trace),
        Edits(Unit.context()), Look(Style::of(Subject.Function)),
        Height(Height), Pass(fresh("pass")), X(fresh("threadX")),
        Y(fresh("threadY")) {}

  RewriteResult write(const Division &Chosen) {
    Fix Draft{.Title = formatv("transpose through a tile of {0}x{0}, with {1} "
                               "rows for each thread",
                               Side, Side / Height),
              .Assumes = {{Assumption::Rounding,
                           "may fuse arithmetic differently, in a loop"}},
              .Launch = {.Tile = {Side, Side}, .Block = {Side, Height}}};
    if (Code.trace().RealSums.empty())
      Draft.Assumes = {};
    assumeOfTraits(traitsOf(Unit, Subject), Draft);
    Edits.requireOwnText(Subject.Function);
    if (!hasSquareBlocks())
      requireAnyGrid(Unit, Subject, Code.trace(), Draft, Edits);
    else
      Draft.Assumes.add(Assumption::Launch, "assumes that blocks are 32x32");
    const std::vector<TiledScope> Scopes =
        planTiles(Unit, Code, Chosen.in(Code.trace()), Draft, Edits);
    if (Scopes.size() != 1 || Scopes[0].Block != Code.body() ||
        !Scopes[0].Stores.empty())
      Edits.refuse("only loads outside any loop can go through the tile");
    if (!Edits.refused())
      rewrite(Scopes[0], Chosen.Turned, Draft);
    changeLaunches(Unit, Subject, Draft, Edits);
    return Edits.finish(std::move(Draft));
  }

private:
  std::string fresh(StringRef Wanted) {
    return Edits.freshName(Wanted, Subject.Written);
  }

  bool hasSquareBlocks() {
    return llvm::all_of(
        Unit.predictions(Subject), [](const KernelPrediction &Under) {
          return !Under.Launched.Assumed &&
                 Under.Launched.Block == std::array{Side, Side, 1U};
        });
  }

  /// The head of a loop over the thread's elements.
  std::vector<std::string> openLoop(bool AlongY, ArrayRef<std::string> Hiding) {
    const std::string Slow = formatv("threadIdx.y + {0} * {1}", Height, Pass);
    std::vector<std::string> Lines = {
        "#pragma unroll",
        formatv("for (int {0} = 0; {0} < {1}; ++{0}) {{", Pass, Side / Height),
        formatv("{0}const unsigned {1} = {2}, {3} = {4};", Look.Step, X,
                AlongY ? Slow : "threadIdx.x", Y,
                AlongY ? "threadIdx.x" : Slow)};
    for (const std::string &Line : Hiding)
      Lines.push_back(Look.Step + Line);
    return Lines;
  }

  /// The statements run once for each element, so none may leave a trace for
  /// the next.
  void makeRepeatable(ArrayRef<const Stmt *> Before,
                      ArrayRef<const Stmt *> Work) {
    for (const Stmt *S : Before)
      forEach<CallExpr>(S, [&](const CallExpr *Call) {
        if (const Term *Value = Code.valueOf(Call);
            !Value || Value->has(FromThread | FromShape))
          Edits.refuse("the loads cannot come first in the kernel");
      });
    for (const Stmt *S : Work) {
      for (const VarDecl *Variable : variablesUsedBy(S, Subject.Function))
        if (mayChange(S, Variable) && llvm::none_of(Work, [&](const Stmt *Own) {
              return Code.holds(Own, Code.declarationOf(Variable));
            }))
          Edits.refuse("the kernel changes '" + Variable->getNameAsString() +
                       "'");
      for (const Stmt *Exit : exitsFrom(S)) {
        if (Code.loopAround(Exit) || !Exit->children().empty())
          Edits.refuse("the kernel returns from within a loop");
        Edits.overwrite(Edits.spanOf(Exit), "continue");
      }
    }
  }

  void rewrite(const TiledScope &Scope, bool Turned, Fix &Draft) {
    const Positions Virtual = {{{Op::ThreadIdx, 0}, X},
                               {{Op::ThreadIdx, 1}, Y},
                               {{Op::BlockDim, 1}, "blockDim.x"}};
    Editor Moved = Edits.scratch();
    redirectPositions(Unit, Subject, Virtual, Moved);
    const std::vector<std::string> Hiding =
        redirectPositions(Unit, Subject, Virtual, Edits);
    const SmallVector<const Stmt *> Body = statementsIn(Code.body());
    makeRepeatable(ArrayRef(Body).take_front(Scope.First),
                   ArrayRef(Body).drop_front(Scope.First));

    std::vector<std::string> Lines;
    std::vector<std::string> Loads = openLoop(!Turned, Hiding);
    llvm::SetVector<const VarDecl *> Copied;
    std::vector<const Expr *> Gone;
    int64_t Bytes = 0;
    for (const TiledAccess &A : Scope.Loads) {
      const std::string Tile = fresh(tileNameFor(*A.Subject));
      const std::string Cell = formatv("{0}[{1}][{2}]", Tile, Y, X);
      Lines.push_back(formatv(
          "__shared__ {0} {1}[{2}][{2} + 1];",
          spellCellType(*A.Subject, Subject.Function, Edits), Tile, Side));
      Bytes += A.Subject->Size * Side * (Side + 1);
      const std::vector<std::string> Slice = spellSlice(
          A.Steps, Cell + " = " + Moved.revised(A.Moved) + ";", Code, Moved);
      // The loop's braces are scope enough for one slice.
      if (Scope.Loads.size() == 1 && Slice.front() == "{")
        llvm::append_range(Loads, ArrayRef(Slice).drop_front().drop_back());
      else
        for (const std::string &Line : Slice)
          Loads.push_back(Look.Step + Line);
      Edits.overwrite(Edits.spanOf(A.Moved), Cell);
      Copied.insert_range(A.Steps.Variables);
      Gone.push_back(A.Moved);
    }
    removeUnused(Copied.getArrayRef(), Gone, Code, Edits);
    takeSharedMemory(Unit, Subject, Bytes, Draft, Edits);
    llvm::append_range(Lines, Loads);
    Lines.insert(Lines.end(), {"}", "__syncthreads();"});
    llvm::append_range(Lines, openLoop(Turned, Hiding));
    enclose(Code.function(), Scope.First ? Body[Scope.First - 1] : nullptr,
            Body.back(), Lines, Edits);
  }

  Program &Unit;
  const Kernel &Subject;
  TracedBody Code;
  Editor Edits;
  Style Look;
  unsigned Height;
  std::string Pass, X, Y;
};

} // namespace

std::vector<RewriteResult> coarsenTile(const Target &Wanted) {
  const std::vector<Division> Ways = divisionsOf(Wanted);
  const auto Loads = llvm::find_if(Ways, [](const Division &Way) {
    return Way.WhyRefused.empty() &&
           llvm::none_of(Way.Tiled, std::mem_fn(&Access::writes));
  });
  if (Loads == Ways.end())
    return {};
  if (std::string Why = refusalToMoveWork(Wanted); !Why.empty())
    return {Refusal{.Reason = std::move(Why)}};
  return variantsOf(Wanted, ArrayRef(Heights), [&](unsigned Height) {
    return rewriteInstantiations(
        Wanted, Sway::Type,
        [&](const Kernel &Instance, const KernelTrace &Trace) {
          return Coarsener(Wanted.Unit, Instance, Trace, Height).write(*Loads);
        });
  });
}

} // namespace cudalint
