// across-columns: a block that walks down one column takes several. Its lanes
// first run the loop for all of them, side by side, each in the place of a
// thread of the old blocks. The block then finishes one column after another,
// so whatever follows the loop gets the same values in the same threads. The
// launch stays, and the blocks that are left over end at once.
//
//   for (int r = threadIdx.x; r < rows; r += blockDim.x)
//     sum += a[r * cols + blockIdx.x];
//   /* reduce over the block */
//
//   for (unsigned i = threadIdx.x; i < 8 * blockDim.x; i += blockDim.x) {
//     /* the loop, as thread i / 8 of block blockIdx.x * 8 + i % 8 */
//     sums[i % 8][i / 8] = sum;
//   }
//   for (unsigned block = blockIdx.x * 8; ...; ++block) {
//     sum = sums[block % 8][threadIdx.x];
//     /* reduce over the block */
//   }

#include "checks/access/columns/AcrossColumns.h"
#include "checks/access/columns/ColumnLoop.h"
#include "checks/analysis/trace/CountedLoop.h"
#include "checks/rewrite/edit/Spelling.h"
#include "checks/rewrite/edit/Style.h"
#include "checks/rewrite/legality/Instantiations.h"
#include "checks/rewrite/legality/KernelTraits.h"
#include "checks/rewrite/legality/Resources.h"
#include "checks/rewrite/legality/Rounding.h"
#include "checks/rewrite/steps/Positions.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;
using llvm::formatv;

namespace cudalint {

/// For the second position of each thread.
static constexpr int64_t ColumnRegisters = 4;

namespace {

class ColumnJoiner {
public:
  ColumnJoiner(Program &Unit, const Kernel &Subject, const KernelTrace &Trace,
               unsigned Columns, unsigned Threads)
      : Unit(Unit), Subject(Subject), Code(Subject, Trace),
        Edits(Unit.context()), Look(Style::of(Subject.Function)),
        Columns(Columns), Threads(Threads), Item(fresh("item")),
        Block(fresh("block")), Thread(fresh("thread")),
        Width(fresh("threads")) {}

  RewriteResult write(const Access &Inner) {
    Fix Draft{.Title = formatv(
                  "let each block take {0} columns, with its lanes across "
                  "them",
                  Columns),
              .Assumes = {{Assumption::Launch,
                           formatv("assumes that blocks have one dimension and "
                                   "{0} threads, and traps in others",
                                   Threads)}}};
    Edits.requireOwnText(Subject.Function);
    const ColumnLoop Found = findColumnLoop(Unit, Subject, Code, Inner, Edits);
    if (Edits.refused())
      return Edits.finish(std::move(Draft));
    if (traitsOf(Unit, Subject).HasAtomics)
      Draft.Assumes.add(Assumption::Order,
                        "changes the order of the kernel's atomic operations");
    assumeSameFusion(Code.trace(), *Inner.Inside, LoopChange::Widened, Draft);
    takeRegisters(Unit, Subject, ColumnRegisters, Draft, Edits);

    // With a step that it knows, the compiler keeps several loads in flight.
    std::vector<std::string> Lines = {
        formatv("const unsigned {0} = {1};", Width, Threads),
        formatv("if (blockDim.x != {0}) __trap();", Width)};
    for (const Stmt *S : Found.Common)
      Lines.push_back(Edits.revised(Edits.statement(S)));
    declareResults(Found, Lines, Draft);
    gather(Found, Inner, Lines);
    finish(Found, Lines);
    return Edits.finish(std::move(Draft));
  }

private:
  std::string fresh(const Twine &Wanted) {
    return Edits.freshName(Wanted.str(), Subject.Written);
  }

  void declareResults(const ColumnLoop &Found, std::vector<std::string> &Lines,
                      Fix &Draft) {
    // The lanes of a warp then store to different banks.
    const unsigned Padding = std::max(WarpSize / Columns, 1U);
    int64_t Bytes = 0;
    for (const VarDecl *Result : Found.Results) {
      const std::string Type = spellType(Result->getType(), Subject.Function);
      if (Type.empty())
        Edits.refuse("the type of '" + Result->getNameAsString() +
                     "' has no name here");
      const StringRef Name = Result->getName();
      Arrays.push_back(fresh(Name + (Name.contains('_') ? "_of" : "Of")));
      Lines.push_back(formatv("__shared__ {0} {1}[{2}][{3} + {4}];", Type,
                              Arrays.back(), Columns, Width, Padding));
      Bytes += Unit.arena().Types.sizeOf(Result->getType()) * Columns *
               (Threads + Padding);
    }
    takeSharedMemory(Unit, Subject, Bytes, Draft, Edits);
  }

  /// Adds the statements to the body of one of the two new loops.
  void copy(ArrayRef<const Stmt *> Statements, Editor &Text,
            std::vector<std::string> &Lines) {
    for (const Stmt *S : Statements) {
      for (const Stmt *Exit : exitsFrom(S))
        Text.overwrite(Text.spanOf(Exit), "continue");
      const Span Whole = Text.statement(S);
      Lines.push_back(Look.Step +
                      Look.indented(Text.revised(
                          {Whole.Begin, Text.endOfLine(Whole.End)})));
    }
  }

  void gather(const ColumnLoop &Found, const Access &Inner,
              std::vector<std::string> &Lines) {
    Lines.insert(
        Lines.end(),
        {formatv(
             "// The lanes run across {0} columns, each in the place of one "
             "thread of one block.",
             Columns),
         formatv(
             "for (unsigned {0} = threadIdx.x; {0} < {1} * blockDim.x; {0} += "
             "blockDim.x) {{",
             Item, Columns),
         formatv("{0}const unsigned {1} = blockIdx.x * {4} + {3} % {4}, {2} = "
                 "{3} / {4};",
                 Look.Step, Block, Thread, Item, Columns),
         formatv("{0}if ({1} >= gridDim.x) continue;", Look.Step, Block)});
    Editor Text = Edits.scratch();
    const std::vector<const Stmt *> Own = Found.neededBy(Found.Statement);
    for (const std::string &Hiding :
         redirectPositions(Unit, Subject,
                           {{{Op::BlockIdx, 0}, Block},
                            {{Op::ThreadIdx, 0}, Thread},
                            {{Op::BlockDim, 0}, Width}},
                           Text, Found.Statement))
      Lines.push_back(Look.Step + Hiding);
    // It cannot count the trips of a signed counter with an unsigned step.
    if (const CountedLoop Counted = countedLoopOf(*Inner.Inside);
        Counted.Step && Counted.Counter->getType()->isSignedIntegerType() &&
        Code.valueOf(Counted.Step) == Unit.arena().T.builtin(Op::BlockDim, 0) &&
        Counted.Step->getBeginLoc().isFileID())
      Text.insertBefore(Counted.Step->getBeginLoc(), "(int)");
    copy(Own, Text, Lines);
    if (isa<ForStmt>(Found.Statement) && !Inner.Inside->Parent)
      Lines.push_back(Look.Step + "#pragma unroll 8");
    copy(Found.Statement, Text, Lines);
    for (const auto [Result, Array] : llvm::zip(Found.Results, Arrays))
      Lines.push_back(formatv("{0}{1}[{2} % {3}][{4}] = {5};", Look.Step, Array,
                              Item, Columns, Thread, Result->getName()));
    Lines.emplace_back("}");
  }

  void finish(const ColumnLoop &Found, std::vector<std::string> &Lines) {
    Lines.insert(Lines.end(), {formatv("for (unsigned {0} = blockIdx.x * {1}; "
                                       "{0} < gridDim.x && {0} / {1} "
                                       "== blockIdx.x; ++{0}) {{",
                                       Block, Columns),
                               Look.Step + "__syncthreads();"});
    Editor Text = Edits.scratch();
    for (const std::string &Hiding :
         redirectPositions(Unit, Subject, {{{Op::BlockIdx, 0}, Block}}, Text))
      Lines.push_back(Look.Step + Hiding);
    copy(Found.neededBy(Found.After), Text, Lines);
    for (const auto [Result, Array] : llvm::zip(Found.Results, Arrays))
      Lines.push_back(formatv("{0}{1} = {2}[{3} % {4}][threadIdx.x];",
                              Look.Step, Result->getName(), Array, Block,
                              Columns));

    const SourceLocation Rest =
        Edits.endOfLine(Edits.statement(Found.Statement).End);
    const Span Whole = {
        Edits.statement(Code.body()->body_front()).Begin,
        Edits.endOfLine(Edits.statement(Found.After.back()).End)};
    if (Edits.refused())
      return;
    const std::string Indentation = Edits.indentation(Whole.Begin);
    Edits.overwrite(Whole,
                    Lines.front() +
                        Look.lines(ArrayRef(Lines).drop_front(), Indentation) +
                        Look.indented(Text.revised({Rest, Whole.End})) +
                        Look.lines({"}"}, Indentation));
  }

  Program &Unit;
  const Kernel &Subject;
  TracedBody Code;
  Editor Edits;
  Style Look;
  unsigned Columns, Threads;
  std::string Item, Block, Thread, Width;
  /// The shared array of each result.
  std::vector<std::string> Arrays;
};

} // namespace

std::vector<RewriteResult> lanesAcrossColumns(const Target &Wanted) {
  Program &Unit = Wanted.Unit;
  const Access &First = *Wanted.Wasteful.front()->Subject;
  if (!walksColumn(First, Unit.arena().T) ||
      Wanted.Under.Launched.threads() != Wanted.Under.Launched.Block[0])
    return {};
  const unsigned Threads = Wanted.Under.Launched.threads();
  for (const Kernel *Instance : instantiationsOf(Unit, Wanted.Subject))
    for (const KernelPrediction &Under : Unit.predictions(*Instance))
      if (Under.Launched.Assumed ||
          Under.Launched.Block != Wanted.Under.Launched.Block)
        return {Refusal{.Reason = "its blocks have no one size that is known"}};
  // A sector's worth of columns at least.
  const auto Least = static_cast<unsigned>(
      std::clamp<int64_t>(SectorBytes / First.Size, 2, WarpSize));
  const std::array<unsigned, 2> Counts = {Least, 2 * Least};
  return variantsOf(Wanted, ArrayRef<unsigned>(Counts), [&](unsigned Columns) {
    return rewriteInstantiations(
        Wanted, Sway::Expression,
        [&](const Kernel &Instance, const KernelTrace &Trace) -> RewriteResult {
          for (const Access &A : Trace.Accesses)
            if (A.Inside &&
                A.Site->getSourceRange() == First.Site->getSourceRange())
              return ColumnJoiner(Unit, Instance, Trace, Columns, Threads)
                  .write(A);
          return Refusal{.Reason = "no loop walks down a column"};
        });
  });
}

} // namespace cudalint
