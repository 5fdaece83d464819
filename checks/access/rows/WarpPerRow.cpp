// warp-per-row: gives each thread's work to a whole warp. The lanes share out
// the loops along the row and join their partial results. Everything else they
// all compute alike, and one of them stores.
//
//   for (int k = 0; k < n; ++k)
//     sum += row[k];
//
//   for (int k = lane; k < n; k += 32)
//     part += row[k];
//   for (int gap = 16; gap > 0; gap /= 2)
//     part += __shfl_xor_sync(~0u, part, gap);
//   sum += part;

#include "checks/access/rows/Reductions.h"
#include "checks/access/rows/RowRewrites.h"
#include "checks/analysis/ast/Source.h"
#include "checks/rewrite/edit/Spelling.h"
#include "checks/rewrite/edit/Statements.h"
#include "checks/rewrite/edit/Style.h"
#include "checks/rewrite/legality/IndexUses.h"
#include "checks/rewrite/legality/Instantiations.h"
#include "checks/rewrite/legality/KernelTraits.h"
#include "checks/rewrite/legality/LaunchSites.h"
#include "checks/rewrite/legality/Mutation.h"
#include "checks/rewrite/legality/Resources.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;
using llvm::formatv;

namespace cudalint {

/// Relative errors that a changed order of sums stays well within.
static constexpr double SingleTolerance = 1e-3;
static constexpr double HalfTolerance = 2e-2;
/// For the lane, the partial results and their exchange.
static constexpr int64_t JoinRegisters = 4;

namespace {

class WarpAssigner {
public:
  WarpAssigner(const Target &Wanted, const Kernel &Instance,
               const KernelTrace &Trace)
      : Wanted(Wanted), Instance(Instance), Context(Wanted.Unit.context()),
        Trace(Trace), Body(Instance.Function->getBody()),
        Loops(findRowLoops(Wanted, Instance, Trace)), Edits(Context),
        Lane(Edits.freshName("lane", Instance.Written)),
        Gap(Edits.freshName("gap", Instance.Written)),
        Unit(Style::of(Instance.Written).Step) {
    forEachSimpleStatement(
        Body, [&](const Stmt *S, const Stmt *Parent) { Parents[S] = Parent; });
  }

  RewriteResult run() {
    Fix Draft{
        .Title = "give each row to a warp",
        .Assumes = {{Assumption::Rounding, "reorders sums"},
                    {Assumption::Launch, "launches 32 times the blocks"},
                    {Assumption::Launch,
                     "assumes that blocks are a multiple of 32 threads wide"},
                    {Assumption::NoOverlap,
                     "assumes that no output overlaps an input"}},
        .ChangedInterfaces = {Instance.Written},
        .Launch = LaunchChange::WarpPerRow,
        .Tolerance = SingleTolerance};
    const KernelTraits Traits = traitsOf(Wanted.Unit, Instance);
    if (!Traits.WhyRefused.empty())
      Edits.refuse("the kernel " + Traits.WhyRefused);
    if (Traits.HasBarriers || Traits.HasAtomics || Traits.UsesSharedMemory ||
        !Traits.IndexReaders.empty() || Traits.Prints)
      Edits.refuse("the kernel's threads do more than work on a row each");
    takeRegisters(Wanted.Unit, Instance, JoinRegisters, Draft, Edits);
    if (hasRepeatedUpdates(Wanted.Unit, Instance))
      Edits.refuse(
          "threads that differ only in y or z race to update the same element");
    if (Wanted.Under.Launched.Block[0] % WarpSize != 0)
      Edits.refuse("the block's width is no multiple of a warp");

    prepend(Instance.Written, {"const int " + Lane + " = threadIdx.x % 32;"},
            Edits);
    requireBuiltins(Instance.Written, Edits);
    renumberRows();
    widenLaunches();
    for (const RowLoop &Found : Loops)
      shareOut(Found);
    if (!Reduces)
      Edits.refuse("no loop along the row reduces it");
    electWriters();
    for (const Access &A : Trace.Accesses)
      if (A.writes() && A.Size == 2)
        Draft.Tolerance = HalfTolerance;
    return Edits.finish(std::move(Draft));
  }

private:
  /// The thread's position along x must be used only as its index in the grid.
  void renumberRows() {
    Terms &T = Wanted.Unit.arena().T;
    const Polynomial Global = Polynomial(T.builtin(Op::BlockIdx, 0)) *
                                  Polynomial(T.builtin(Op::BlockDim, 0)) +
                              Polynomial(T.builtin(Op::ThreadIdx, 0));
    SmallVector<const Expr *> Indices;
    forEach<Expr>(Body, [&](const Expr *E) {
      if (llvm::any_of(Indices,
                       [&](const Expr *Index) { return holds(Index, E); }))
        return;
      const Term *Value = Trace.Values.lookup(E);
      const auto *Property = dyn_cast<MSPropertyRefExpr>(E);
      if (isa<BinaryOperator>(E) && Value && Expander()(Value) == Global &&
          readsOnlyBuiltins(E)) {
        Indices.push_back(E);
        const bool Wide = Context.getTypeSize(E->getType()) > 32;
        Edits.replace(
            E->getSourceRange(),
            formatv("{0}blockIdx.x * (blockDim.x / 32) + threadIdx.x / 32",
                    Wide ? "(" + textOf(E->getType(), Context) + ")" : ""));
      } else if ((Property && Property->getPropertyDecl()->getName() == "x") ||
                 (isa<CXXMemberCallExpr>(E) &&
                  builtinNamedBy(cast<CXXMemberCallExpr>(E)
                                     ->getImplicitObjectArgument()
                                     ->IgnoreImpCasts()))) {
        Edits.refuse(
            "the kernel uses its position along x other than as one index");
      }
    });
    if (Indices.empty())
      Edits.refuse("the row is not 'blockIdx.x * blockDim.x + threadIdx.x'");
  }

  static bool readsOnlyBuiltins(const Expr *E) {
    bool Only = true;
    forEach<DeclRefExpr>(E, [&](const DeclRefExpr *Reference) {
      Only &= builtinNamedBy(Reference).has_value();
    });
    return Only;
  }

  void widenLaunches() {
    const LaunchSites Launches = findLaunchSites(Wanted.Unit, Instance);
    if (!Launches.Incomplete.empty())
      Edits.refuse("the launches must change, but " + Launches.Incomplete);
    for (const LaunchSite &Site : Launches.Sites) {
      const Expr *Grid = Site.grid();
      const auto Axes = axesOf(Grid, Site.Holder);
      if (variableNamedBy(Grid) &&
          variableNamedBy(Grid)->getType()->isRecordType())
        Edits.replace(Grid->getSourceRange(),
                      formatv("dim3({0}.x * 32, {0}.y, {0}.z)",
                              Edits.text(nameCopiedBy(Grid))));
      else if (!Axes.empty())
        Edits.replace(Axes[0]->getSourceRange(),
                      asFactor(Axes[0], Edits) + " * 32");
      else
        Edits.refuse("a launch's grid is not a plain dim3");
    }
  }

  void enclose(const Stmt *S, ArrayRef<std::string> Before,
               ArrayRef<std::string> After) {
    const Stmt *Parent = Parents.lookup(S);
    if (isa<AttributedStmt>(Parent))
      Edits.refuse("a pragma applies to the loop");
    const SourceRange Whole = statementRange(S, Context);
    const SourceManager &Sources = Context.getSourceManager();
    if (Edits.spanOf(Whole).Begin != Sources.getExpansionLoc(Whole.getBegin()))
      Edits.refuseInMacro();
    if (!Edits.refused())
      surround({Sources.getExpansionRange(Whole).getAsRange(),
                isBodyOf(S, Parent) ? Parent : nullptr},
               Before, After, Edits);
  }

  /// What the counter starts from, provided that nothing reads it afterwards.
  const Expr *startOf(const RowLoop &Loop) {
    if (isa_and_nonnull<DeclStmt>(Loop.header()->getInit()))
      return Loop.Start;
    llvm::DenseSet<const Stmt *> InOwnLoop;
    forEach<ForStmt>(Body, [&](const ForStmt *For) {
      const auto *Assignment = dyn_cast_or_null<BinaryOperator>(For->getInit());
      if (Assignment && Assignment->getOpcode() == BO_Assign &&
          variableNamedBy(Assignment->getLHS()) == Loop.Counter)
        forEachStatement(For, [&](const Stmt *S) { InOwnLoop.insert(S); });
    });
    bool Private = true;
    forEach<DeclRefExpr>(Body, [&](const DeclRefExpr *Reference) {
      Private &=
          Reference->getDecl() != Loop.Counter || InOwnLoop.contains(Reference);
    });
    return Private ? Loop.Start : nullptr;
  }

  bool isRead(const Term *Base) const {
    return llvm::any_of(Trace.Accesses, [&](const Access &A) {
      return !A.writes() && A.Address->Base == Base;
    });
  }

  void shareOut(const RowLoop &Loop) {
    if (!Loop.WhyRefused.empty())
      return Edits.refuse(Loop.WhyRefused);
    const Reductions Folds = findReductions(Loop, Instance.Function);
    const Expr *Start = startOf(Loop);
    if (!Folds.WhyRefused.empty() || !Start || !Parents.contains(Loop.header()))
      return Edits.refuse(Folds.WhyRefused.empty()
                              ? "the loop's counter is used outside it"
                              : Folds.WhyRefused);
    Reduces |= !Folds.Found.empty();
    const auto *Zero = dyn_cast<IntegerLiteral>(Start->IgnoreImpCasts());
    Edits.replace(Start->getSourceRange(),
                  Zero && Zero->getValue() == 0 &&
                          Zero->getLocation().isFileID()
                      ? Lane
                      : asFactor(Start, Edits) + " + " + Lane);
    Edits.replace(Loop.header()->getInc()->getSourceRange(),
                  Loop.Counter->getNameAsString() + " += 32");

    // A lane may touch what another lane wrote before, or will write after.
    const bool Shares = llvm::any_of(Loop.Accesses, [&](const Access *A) {
      return A->writes() && changesIn(A->Address, *Loop.Traced);
    });
    std::vector<std::string> Before(Shares, "__syncwarp();");
    std::vector<std::string> After = Before;
    for (const Reduction &Fold : Folds.Found)
      join(Fold, Before, After);
    enclose(Loop.header(), Before, After);
  }

  void join(const Reduction &Fold, std::vector<std::string> &Before,
            std::vector<std::string> &After) {
    const std::string Total = Edits.text(Fold.Accumulator);
    After.push_back(formatv("for (int {0} = 16; {0} > 0; {0} /= 2)", Gap));
    if (Fold.Folds == Reduction::Extremum) {
      After.push_back(
          formatv("{0}{1} = {2}({1}, __shfl_xor_sync(~0u, {1}, {3}));", Unit,
                  Total, Fold.Function, Gap));
      return;
    }
    const std::string Type =
        spellElementType(Fold.Accumulator, Instance.Function);
    if (Type.empty())
      Edits.refuse("the type of the sum has no name here");
    const std::string Part = Edits.freshName("part", Instance.Written);
    for (const Expr *Mention : Fold.Mentions)
      Edits.replace(Mention->getSourceRange(), Part);
    Before.push_back(formatv("{0} {1} = 0;", Type, Part));
    After.push_back(
        formatv("{0}{1} += __shfl_xor_sync(~0u, {1}, {2});", Unit, Part, Gap));
    if (variableNamedBy(Fold.Accumulator))
      After.push_back(formatv("{0} += {1};", Total, Part));
    else
      After.insert(After.end(),
                   {"__syncwarp();",
                    formatv("if ({0} == 0) {1} += {2};", Lane, Total, Part),
                    "__syncwarp();"});
  }

  /// Stores outside the shared loops are left to lane 0.
  void electWriters() {
    llvm::SetVector<const Stmt *> Writers;
    llvm::DenseSet<const Stmt *> ReadElsewhere;
    for (const Access &A : Trace.Accesses) {
      if (!A.writes() || llvm::any_of(Loops, [&](const RowLoop &Loop) {
            return llvm::is_contained(Loop.Accesses, &A);
          }))
        continue;
      const auto Found = llvm::find_if(Parents, [&](const auto &Entry) {
        return isa<Expr>(Entry.first) && holds(Entry.first, A.Site);
      });
      if (Found == Parents.end())
        return Edits.refuse("a store is not a statement of the kernel itself");
      Writers.insert(Found->first);
      if (isRead(A.Address->Base))
        ReadElsewhere.insert(Found->first);
    }
    for (const Stmt *S : Writers) {
      for (const VarDecl *Variable : variablesUsedBy(S, Instance.Function))
        if (mayChange(S, Variable))
          Edits.refuse("a store also changes '" + Variable->getNameAsString() +
                       "'");
      const std::vector<std::string> Fence(ReadElsewhere.contains(S),
                                           "__syncwarp();");
      enclose(S, Fence, Fence);
      Edits.insertBefore(S->getBeginLoc(), "if (" + Lane + " == 0) ");
    }
  }

  const Target &Wanted;
  const Kernel &Instance;
  const ASTContext &Context;
  const KernelTrace &Trace;
  const Stmt *Body;
  std::vector<RowLoop> Loops;
  Editor Edits;
  std::string Lane, Gap, Unit;
  llvm::MapVector<const Stmt *, const Stmt *> Parents;
  bool Reduces = false;
};

} // namespace

std::vector<RewriteResult> warpPerRow(const Target &Wanted) {
  if (!walksTargetedRow(Wanted))
    return {};
  return {rewriteInstantiations(
      Wanted, Sway::Expression,
      [&](const Kernel &Instance, const KernelTrace &Trace) {
        return WarpAssigner(Wanted, Instance, Trace).run();
      })};
}

} // namespace cudalint
