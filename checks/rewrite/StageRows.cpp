// stage-rows: cuts a loop along each thread's row into tiles. The lanes of a
// warp move a tile together, and each then works on its own row of it, in the
// original order. Only lanes that are at the same place cooperate, so guards
// and early returns need no change and there is no barrier.

#include "checks/rewrite/BodyText.h"
#include "checks/rewrite/Instantiations.h"
#include "checks/rewrite/KernelTraits.h"
#include "checks/rewrite/LaunchSites.h"
#include "checks/rewrite/Placement.h"
#include "checks/rewrite/RowTiles.h"
#include "checks/rewrite/Spelling.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;
using llvm::formatv;

namespace cudalint {

static constexpr llvm::StringLiteral Name = "stage-rows";

static constexpr llvm::StringLiteral Helper = R"(
// Copies `count` elements from each thread's `row` to its line of `tile`, or
// with `Store` back. A whole warp with evenly spaced rows moves them together,
// neighbouring lanes taking neighbouring elements.
template <bool Store, typename T, int Width>
__device__ __forceinline__ void copyRows(T (*tile)[Width], const T *row, int count) {
  const int columns = Width - 1; // One more keeps the lines in different banks.
  const int thread = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  const int lane = thread % 32;
  if (__activemask() == ~0u) {
    const long long first = __shfl_sync(~0u, (long long)row, 0);
    const long long pitch = __shfl_sync(~0u, (long long)row, 1) - first;
    const bool sameCount = __shfl_sync(~0u, count, 0) == count;
    if (__all_sync(~0u, sameCount && (long long)row == first + lane * pitch)) {
      const int column = lane % columns, line = lane / columns, step = 32 / columns;
      char *const from = (char *)row + (first - (long long)row) + line * pitch + column * sizeof(T);
      tile += thread - lane + line;
      T values[columns];
      if (!Store && gridDim.x * gridDim.y <= 128) // Too few warps to hide the latency.
        asm volatile("prefetch.L2 [%0];" ::"l"(row + columns));
      __syncwarp();
#pragma unroll
      for (int k = 0; k < columns; ++k)
        if (column < count)
          values[k] = Store ? tile[k * step][column] : *(T *)(from + k * step * pitch);
      __syncwarp(); // Keeps all the loads in flight at once.
#pragma unroll
      for (int k = 0; k < columns; ++k)
        if (column < count)
          (Store ? *(T *)(from + k * step * pitch) : tile[k * step][column]) = values[k];
      __syncwarp();
      return;
    }
  }
  for (int k = 0; k < count; ++k) {
    if (Store)
      ((T *)row)[k] = tile[thread][k]; // NOLINT(cuda-access-*)
    else
      tile[thread][k] = row[k]; // NOLINT(cuda-access-*)
  }
}
)";

/// Rows this short lie within a cache line, which serves them well enough.
static constexpr int64_t ShortRowBytes = 128;

static constexpr size_t FewAccesses = 8;
static constexpr double WorthwhileShare = 0.25;

namespace {

class RowStager {
public:
  RowStager(const Target &Wanted, const Kernel &Instance)
      : Wanted(Wanted), Instance(Instance), Written(Instance.Written),
        Launches(Wanted.Unit, Instance), Loops(findRowLoops(Wanted, Instance)),
        Edits(Wanted.Unit.context()) {}

  RewriteResult run() {
    for (const RowLoop &Found : Loops)
      Plans.push_back(planTiles(Found, Instance, Launches, Wanted.Unit));
    if (&Instance == &Wanted.Subject)
      requireTarget();
    llvm::erase_if(Plans,
                   [](const RowTiles &Plan) { return Plan.Rows.empty(); });
    chooseTiles();
    if (Edits.refused())
      return Edits.finish(Draft);

    addHelper("copyRows", "CUDA_ACCESS_COPY_ROWS", Helper, Written, Edits);
    declareTiles();
    for (const RowTiles &Plan : Plans)
      rewrite(Plan);
    stateAssumptions();
    return Edits.finish(Draft);
  }

private:
  void requireTarget() {
    std::string Reason;
    for (const RowTiles &Plan : Plans)
      for (const Prediction *P : Wanted.Wasteful) {
        if (llvm::any_of(Plan.Rows, [&](const RowTiles::Row &Row) {
              return llvm::is_contained(Row.Stream->Accesses, P->Subject);
            }))
          return;
        if (Reason.empty() &&
            llvm::is_contained(Plan.Loop->Accesses, P->Subject))
          Reason = Plan.Reason;
      }
    Edits.refuse(Reason.empty() ? "the row cannot be kept in a tile" : Reason);
  }

  /// The iterations of the longest loop, if the source or the launch fixes
  /// them.
  std::optional<int64_t> longestRow() const {
    Warp Sampled(Wanted.Under.Launched, Wanted.Unit.roles(Instance), {});
    int64_t Longest = 0;
    for (const RowTiles &Plan : Plans) {
      const Term *Count = tripCount(*Plan.Loop->Summary, Wanted.Unit.arena().T);
      if (!Count || Sampled.evaluate(Count).Trust != Certainty::Exact ||
          (allInputs(Count) & FromIndex))
        return std::nullopt;
      Longest =
          std::max(Longest, *llvm::max_element(Sampled.evaluate(Count).Values));
    }
    return Longest;
  }

  /// Tiles pay if whole warps come to the loops together, and if the rows are a
  /// good part of the kernel's work.
  bool isLikelyToGain() const {
    const auto Diverges = [](const Term *Test) {
      const unsigned Inputs = allInputs(Test);
      return (Inputs & FromThread) && (Inputs & (FromMemory | FromUnknown));
    };
    double Staged = 0;
    double Total = 0;
    for (const Prediction &P : Wanted.Under.Accesses) {
      Total += P.cost();
      for (const RowTiles &Plan : Plans)
        for (const RowTiles::Row &Row : Plan.Rows)
          if (llvm::is_contained(Row.Stream->Accesses, P.Subject))
            Staged += P.Pattern.ActiveLanes == WarpSize ? P.cost() : 0;
    }
    // A length that fits many times into an extent is a chunk, and often short.
    bool IsChunk = false;
    for (const RowTiles &Plan : Plans)
      walk(Plan.Loop->Summary->Condition, [&](const Term *Part) {
        IsChunk |= Wanted.Unit.roles(Instance).Margins.contains(Part) &&
                   !Wanted.Under.Launched.Constants.contains(Part);
        return true;
      });
    for (const RowTiles &Plan : Plans)
      for (const Loop *Around = Plan.Loop->Summary; Around;
           Around = Around->Parent)
        if (Diverges(Around->Condition) || Diverges(Around->Breaks) ||
            Diverges(Plan.Loop->Accesses.front()->Guard))
          return false;
    return !IsChunk && Staged >= WorthwhileShare * Total;
  }

  /// Loops take turns with the tiles. These are as wide as there is room for.
  void chooseTiles() {
    int64_t Smallest = SectorBytes;
    int64_t Largest = 0;
    for (const Kernel *Any : instantiationsOf(Wanted.Unit, Instance))
      for (const RowLoop &Found : findRowLoops(Wanted, *Any))
        for (const RowLoop::Stream &Stream : Found.Streams) {
          Smallest = std::min(Smallest, Stream.Accesses.front()->Size);
          Largest = std::max(Largest, Stream.Accesses.front()->Size);
        }
    for (const RowTiles &Plan : Plans)
      for (const RowTiles::Row &Row : Plan.Rows)
        Tiles.try_emplace({Row.Type, Row.Tile});
    const int64_t Line = Largest * static_cast<int64_t>(Tiles.size());
    Columns = WarpSize;
    while (Columns > 1 &&
           Launches.maxThreads() * (Columns + 1) * Line > Launches.sharedRoom())
      Columns /= 2;
    if (Columns * Smallest < SectorBytes / 2 || Columns * Largest < SectorBytes)
      Edits.refuse(
          formatv("tiles for blocks of up to {0} threads would not fit "
                  "in shared memory",
                  Launches.maxThreads()));
    if (const auto Length = longestRow();
        (Length && *Length * Largest < ShortRowBytes) || !isLikelyToGain())
      Draft.When = Applies::OnRequest;
  }

  void declareTiles() {
    std::vector<std::string> Lines;
    for (auto &[Key, Tile] : Tiles) {
      Tile = Edits.freshName("tile", Written);
      Lines.push_back(formatv("__shared__ {0} {1}[{2}][{3} + 1];", Key.first,
                              Tile, Launches.maxThreads(), Columns));
    }
    const auto Block = Launches.block();
    const bool IsFlat = Block && (*Block)[1] * (*Block)[2] == 1;
    // A launch that is changed later must not overrun the tiles in silence.
    if (IsFlat || Launches.maxThreads() < Callers::MostThreads) {
      Lines.push_back(formatv(
          "if ({0}) __trap(); // Each thread needs a line of the tile.",
          formatv(IsFlat ? "blockDim.x > {0} || blockDim.y * blockDim.z > 1"
                         : "blockDim.x * blockDim.y * blockDim.z > {0}",
                  Launches.maxThreads())));
    }
    if (IsFlat) {
      Thread = "threadIdx.x";
    } else {
      Thread = Edits.freshName("thread", Written);
      Lines.push_back("const int " + Thread +
                      " = (threadIdx.z * blockDim.y + threadIdx.y) * "
                      "blockDim.x + threadIdx.x;");
    }
    Edits.prepend(cast<CompoundStmt>(Written->getBody()), Lines);
    Count = Edits.freshName("count", Written);
    Column = Edits.freshName("column", Written);
  }

  /// A variable that served only to index the rows would now draw a warning.
  static void eraseUnusedIndices(const RowTiles &Plan, BodyText &Body) {
    const Stmt *Whole = Plan.Loop->Statement->getBody();
    llvm::DenseSet<const Stmt *> Gone;
    const auto Drop = [&](const Stmt *Root) {
      forEachStatement(Root, [&](const Stmt *S) { Gone.insert(S); });
    };
    for (const RowTiles::Row &Row : Plan.Rows)
      for (const Access *A : Row.Stream->Accesses)
        Drop(A->Site);
    SmallVector<const DeclStmt *> Declarations;
    forEach<DeclStmt>(Whole,
                      [&](const DeclStmt *S) { Declarations.push_back(S); });
    for (const DeclStmt *S : llvm::reverse(Declarations)) {
      std::array<unsigned, 2> Uses = {};
      forEach<DeclRefExpr>(Whole, [&](const DeclRefExpr *Reference) {
        if (llvm::is_contained(S->decls(), Reference->getDecl()))
          ++Uses[Gone.contains(Reference)];
      });
      if (S->isSingleDecl() && Uses[false] == 0 && Uses[true] > 0 &&
          S->getBeginLoc().isFileID() && S->getEndLoc().isFileID()) {
        Body.remove(Body.spanOf(S));
        Drop(S);
      }
    }
  }

  void rewrite(const RowTiles &Plan) {
    const RowLoop &Loop = *Plan.Loop;
    const ForStmt *For = Loop.Statement;
    const ASTContext &Context = Wanted.Unit.context();
    BodyText Body(Written, Edits);
    const std::string Outer = Edits.newline(For->getBeginLoc()).str() +
                              Edits.indentation(For->getBeginLoc());
    const std::string Inner = Outer + Body.step();

    const std::string Left =
        formatv("{0} - {1}{2}", asFactor(Loop.End, Edits),
                Loop.Counter->getName(), Loop.Inclusive ? " + 1" : "");
    std::string Before = formatv("{0}const int {1} = {2} < {3} ? {2} : {3};",
                                 Inner, Count, Left, Columns);
    std::string After;
    const SourceRange Rest(For->getRParenLoc(),
                           statementRange(For, Context).getEnd());

    for (const RowTiles::Row &Row : Plan.Rows) {
      const std::string &Tile = Tiles[{Row.Type, Row.Tile}];
      std::string Address = Row.Address;
      if (Row.Stored) {
        Address = Edits.freshName("row", Written);
        Before += formatv("{0}{1} *const {2} = {3};", Inner, Row.Type, Address,
                          Row.Address);
        After += formatv("{0}copyRows<true>({1}, {2}, {3});", Inner, Tile,
                         Address, Count);
      }
      if (Row.Loaded)
        Before += formatv("{0}copyRows<false>({1}, {2}, {3});", Inner, Tile,
                          Address, Count);
      for (const Access *A : Row.Stream->Accesses)
        Body.replace(Body.spanOf(A->Site),
                     formatv("{0}[{1}][{2}]", Tile, Thread, Column));
    }
    eraseUnusedIndices(Plan, Body);
    // Unrolling lets the tile's other loads overlap.
    if (llvm::all_of(
            Loop.Accesses,
            [&](const Access *A) { return A->Inside == Loop.Summary; }) &&
        Loop.Accesses.size() <= FewAccesses)
      Before += formatv("{0}#pragma unroll {1}",
                        Edits.newline(For->getBeginLoc()), Columns);
    const std::string Header =
        formatv("{0}for (int {1} = 0; {1} < {2}; ++{1}, {3}", Inner, Column,
                Count, Edits.text(For->getInc()));
    Edits.replace({For->getCond()->getBeginLoc(), Rest.getEnd()},
                  Edits.text(For->getCond()) + ";) {" + Before + Header +
                      Body.indented(Body.text(Body.spanOf(Rest))) + After +
                      Outer + "}");
  }

  void stateAssumptions() {
    std::set<std::string> Names;
    for (const RowTiles &Plan : Plans)
      for (const auto &[A, B] : Plan.AssumedDistinct)
        Names.insert({"'" + A->About->Name + "'", "'" + B->About->Name + "'"});
    if (!Names.empty())
      Draft.Assumes.add(Assumption::NoOverlap, "assumes that " +
                                                   llvm::join(Names, ", ") +
                                                   " do not overlap");
    if (hasRepeatedUpdates(Wanted.Unit, Instance))
      Draft.Assumes.add(Assumption::Order,
                        "may change the outcome of a race, as threads that "
                        "differ only in y or z update the same element");
    const bool InView =
        findLaunchSites(Wanted.Unit, Instance).Incomplete.empty();
    if (!InView && Written->isTemplated())
      Draft.Assumes.add(
          Assumption::Callers,
          "assumes that no other file instantiates the template differently");
    // The tiles' size and the lack of aliasing may rest on the launches.
    if (InView)
      Draft.ChangedInterfaces = {Written};
  }

  const Target &Wanted;
  const Kernel &Instance;
  const FunctionDecl *Written;
  Callers Launches;
  std::vector<RowLoop> Loops;
  std::vector<RowTiles> Plans;
  Editor Edits;
  Fix Draft{.Rewrite = Name.str(),
            .Title = "move the rows through tiles in shared memory"};
  /// The name of each tile, by its type and number.
  std::map<std::pair<std::string, unsigned>, std::string> Tiles;
  int64_t Columns = 0;
  std::string Thread, Count, Column;
};

} // namespace

std::vector<RewriteResult> stageRows(const Target &Wanted) {
  if (!loopOfTarget(Wanted, findRowLoops(Wanted, Wanted.Subject)))
    return {};
  return {rewriteInstantiations(Wanted, [&](const Kernel &Instance) {
    return RowStager(Wanted, Instance).run();
  })};
}

} // namespace cudalint
