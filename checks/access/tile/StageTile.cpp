// stage-tile: for a kernel in which some accesses want the lanes to walk along
// x and others along y. The kernel keeps one of the two orders. The accesses
// that want the other are made apart, in that order, and a tile in shared
// memory hands each value to the thread that it belongs to.
//
//   out[x * rows + y] = in[y * cols + x];
//
//   inTile[cell(threadIdx.x, threadIdx.y)] = in[y * cols + x];
//   __syncthreads();
//   /* x and y anew, from threadX and threadY */
//   out[x * rows + y] = inTile[cell(threadX, threadY)];

#include "checks/access/tile/StageTile.h"
#include "checks/access/tile/Division.h"
#include "checks/access/tile/TilePlan.h"
#include "checks/analysis/ast/Source.h"
#include "checks/rewrite/edit/Spelling.h"
#include "checks/rewrite/legality/IndexUses.h"
#include "checks/rewrite/legality/Instantiations.h"
#include "checks/rewrite/legality/KernelTraits.h"
#include "checks/rewrite/legality/Resources.h"
#include "clang/Basic/CharInfo.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;
using llvm::formatv;

namespace cudalint {

/// With more, fewer blocks would fit on a multiprocessor.
static constexpr int64_t MostTileBytes = 36 * 1024;
/// For the second order of the threads.
static constexpr int64_t TileRegisters = 8;

namespace {

/// The cells that are skipped after each 32, so that a column of the tile
/// spreads over all banks.
struct Padding {
  std::string Spelling;
  int64_t Most = 0;
};

class TileWriter {
public:
  TileWriter(Program &Unit, const Kernel &Subject, const KernelTrace &Trace,
             bool Turned)
      : Unit(Unit), Subject(Subject), Turned(Turned), Code(Subject, Trace),
        Edits(Unit.context()), Moved(Edits.scratch()),
        Look(Style::of(Subject.Function)), Rank(fresh("rank")),
        Threads{fresh("threadX"), fresh("threadY")}, Cell(fresh("cell")) {}

  RewriteResult write(ArrayRef<const Access *> Tiled, const Padding &Pad,
                      Fix Draft) {
    Edits.requireOwnText(Subject.Function);
    std::vector<TiledScope> Scopes = planTiles(Unit, Code, Tiled, Draft, Edits);
    if (Edits.refused())
      return Edits.finish(std::move(Draft));
    for (const IndexUse &Use : findIndexUses(Subject.Function, Edits))
      if (Use.Read.Variable == Op::ThreadIdx && Use.Read.Axis < 2)
        (Turned ? Edits : Moved).replace(Use.Range, Threads[Use.Read.Axis]);
    takeRegisters(Unit, Subject, TileRegisters, Draft, Edits);
    takeSharedMemory(Unit, Subject, declare(Tiled, Pad), Draft, Edits);

    llvm::SetVector<const VarDecl *> Copied;
    std::vector<const Expr *> Gone;
    for (TiledScope &Scope : Scopes)
      for (const TiledAccess &A :
           llvm::concat<TiledAccess>(Scope.Loads, Scope.Stores)) {
        Edits.overwrite(Edits.spanOf(A.Moved), cellOf(A, Turned));
        Copied.insert_range(A.Steps.Variables);
        Gone.push_back(A.Moved);
      }
    removeUnused(Copied.getArrayRef(), Gone, Code, Edits);
    for (const TiledScope &Scope : Scopes)
      surround(Scope);
    return Edits.finish(std::move(Draft));
  }

private:
  std::string fresh(StringRef Wanted) {
    return Edits.freshName(Wanted, Subject.Written);
  }

  std::string cellOf(const TiledAccess &A, bool AlongY) const {
    return formatv("{0}[{1}({2}, {3})]", Tiles.lookup(A.Subject), Cell,
                   AlongY ? Threads[0] : "threadIdx.x",
                   AlongY ? Threads[1] : "threadIdx.y");
  }

  /// Gives the bytes of the tiles, which have room for any block.
  int64_t declare(ArrayRef<const Access *> Tiled, const Padding &Pad) {
    std::vector<std::string> Lines = {
        "// Some accesses run along x in memory and some along y. Threads make "
        "each",
        "// in the order that suits it, and trade values through shared "
        "memory."};
    const int64_t Cells = MostThreads + (WarpSize * Pad.Most);
    int64_t Bytes = 0;
    for (const Access *A : Tiled) {
      const std::string Spelled = spellCellType(*A, Subject.Function, Edits);
      Tiles[A] = fresh(tileNameFor(*A));
      Lines.push_back(formatv("__shared__ {0} {1}[{2} + {3} * {4}];", Spelled,
                              Tiles[A], MostThreads, WarpSize, Pad.Most));
      Bytes += Cells * A->Size;
    }
    if (Bytes > MostTileBytes)
      Edits.refuse("the tiles would take too much shared memory");
    Lines.insert(
        Lines.end(),
        {formatv("const auto {0} = [](unsigned x, unsigned y) {{", Cell),
         Look.Step + "const unsigned i = (threadIdx.z * blockDim.y + y) * "
                     "blockDim.x + x;",
         formatv("{0}return i + i / {1}{2}; // Padding avoids bank conflicts.",
                 Look.Step, WarpSize,
                 Pad.Spelling == "1" ? "" : " * " + Pad.Spelling),
         "};",
         formatv("const unsigned {0} = threadIdx.y * blockDim.x + threadIdx.x;",
                 Rank),
         formatv("const unsigned {0} = {1} / blockDim.y;", Threads[0], Rank),
         formatv("const unsigned {0} = {1} % blockDim.y;", Threads[1], Rank)});
    Edits.insertAt(
        Edits.endOfLine(Edits.spanOf(Code.body()->getLBracLoc()).End),
        Look.lines(Lines, indentationIn(Code.body())));
    return Bytes;
  }

  std::string indentationIn(const Stmt *Block) const {
    const Stmt *Owner = Code.parent(Block);
    const std::string Outer = Edits.indentation(
        Owner ? Owner->getBeginLoc() : Subject.Written->getBeginLoc());
    const std::string Inner =
        Edits.indentation(statementsIn(Block).front()->getBeginLoc());
    return Inner == Outer ? Outer + Look.Step : Inner;
  }

  /// Accesses under the same conditions share one slice.
  std::vector<std::string> spell(ArrayRef<TiledAccess> Accesses) {
    std::vector<std::string> Lines;
    while (!Accesses.empty()) {
      BackwardSlice Steps = Accesses.front().Steps;
      std::vector<std::string> Statements;
      while (
          !Accesses.empty() &&
          Accesses.front().Steps.Conditions == Steps.Conditions &&
          llvm::none_of(Accesses.front().Steps.Variables,
                        [&](const VarDecl *V) { return clashes(V, Steps); })) {
        const TiledAccess &A = Accesses.consume_front();
        Steps.Variables.insert_range(A.Steps.Variables);
        Statements.push_back(
            formatv(A.Subject->writes() ? "{1} = {0};" : "{0} = {1};",
                    cellOf(A, !Turned), Moved.revised(A.Moved)));
      }
      llvm::append_range(Lines, spellSlice(Steps, Statements, Code, Moved));
    }
    return Lines;
  }

  static bool clashes(const VarDecl *Variable, const BackwardSlice &Steps) {
    return llvm::any_of(Steps.Variables, [&](const VarDecl *Other) {
      return Other != Variable && Other->getName() == Variable->getName();
    });
  }

  void surround(const TiledScope &Scope) {
    const std::string Barrier = "__syncthreads();";
    std::vector<std::string> Before = spell(Scope.Loads);
    std::vector<std::string> After = spell(Scope.Stores);
    if (!Before.empty()) {
      if (Scope.FollowsWork)
        Before.insert(Before.begin(), Barrier);
      Before.push_back(Barrier);
    }
    if (!After.empty()) {
      After.insert(After.begin(), Barrier);
      if (Scope.Block != Code.body())
        After.push_back(Barrier);
    }

    const SmallVector<const Stmt *> Statements = statementsIn(Scope.Block);
    const std::string Indentation = indentationIn(Scope.Block);
    std::string Ending = Look.lines(After, Indentation);
    const Stmt *Owner = Code.parent(Scope.Block);
    SourceLocation Start;
    if (Scope.First > 0) {
      Start = Edits.statement(Statements[Scope.First - 1]).End;
    } else if (isa<CompoundStmt>(Scope.Block)) {
      Start = Edits.spanOf(Scope.Block->getBeginLoc()).End;
    } else {
      const auto *For = dyn_cast<ForStmt>(Owner);
      Start = Edits
                  .spanOf(For ? For->getRParenLoc()
                              : cast<WhileStmt>(Owner)->getRParenLoc())
                  .End;
      Edits.insertAt(Start, " {");
      Ending += Look.lines({"}"}, Edits.indentation(Owner->getBeginLoc()));
    }
    Edits.insertAt(Edits.endOfLine(Start), Look.lines(Before, Indentation));
    Edits.insertAt(Edits.endOfLine(Edits.statement(Statements.back()).End),
                   Ending);
  }

  Program &Unit;
  const Kernel &Subject;
  bool Turned;
  TracedBody Code;
  Editor Edits;
  /// The source of the accesses that are made apart.
  Editor Moved;
  Style Look;
  std::string Rank;
  std::array<std::string, 2> Threads;
  std::string Cell;
  llvm::DenseMap<const Access *, std::string> Tiles;
};

} // namespace

/// A warp that walks along y spans several columns of a low block, and rows
/// must be that many banks apart.
static Padding paddingFor(const LaunchConfig &Launched, int64_t ElementBytes) {
  constexpr int64_t BankBytes = 4;
  const int64_t Lanes =
      WarpSize * BankBytes / std::max(ElementBytes, BankBytes);
  const int64_t PerBank = std::max<int64_t>(BankBytes / ElementBytes, 1);
  if (Launched.Assumed && PerBank == 1)
    return {formatv("((blockDim.y + {0}) / blockDim.y)", Lanes - 1), Lanes};
  const int64_t Lines =
      Launched.Block[1] * std::max(Launched.Block[0] / WarpSize, 1U);
  const int64_t Cells = (Lanes + Lines - 1) / Lines * PerBank;
  return {std::to_string(Cells), Cells};
}

static RewriteResult stage(const Target &Wanted, const Division &Chosen) {
  Fix Draft{.Title = "transpose through a tile in shared memory"};
  if (!Chosen.WhyRefused.empty())
    return Refusal{.Reason = Chosen.WhyRefused};
  assumeOfTraits(traitsOf(Wanted.Unit, Wanted.Subject), Draft);
  const Padding Pad =
      paddingFor(Wanted.Under.Launched, Chosen.Tiled.front()->Size);
  return rewriteInstantiations(
      Wanted, Sway::Type,
      [&](const Kernel &Instance, const KernelTrace &Trace) {
        return TileWriter(Wanted.Unit, Instance, Trace, Chosen.Turned)
            .write(Chosen.in(Trace), Pad, Draft);
      });
}

std::vector<RewriteResult> stageTile(const Target &Wanted) {
  const std::vector<Division> Ways = divisionsOf(Wanted);
  if (Ways.empty())
    return {};
  if (std::string WhyRefused = refusalToTrade(Wanted); !WhyRefused.empty())
    return {Refusal{.Reason = std::move(WhyRefused)}};

  const auto Merit = [](const RewriteResult &Result) {
    const auto *Made = std::get_if<Fix>(&Result);
    return Made ? 1 + Made->isSafe() : 0;
  };
  return {std::max(stage(Wanted, Ways[0]), stage(Wanted, Ways[1]),
                   [&](const RewriteResult &A, const RewriteResult &B) {
                     return Merit(A) < Merit(B);
                   })};
}

} // namespace cudalint
