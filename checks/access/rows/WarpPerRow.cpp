// warp-per-row: gives each thread's work to a warp, or to a group of its lanes.
// They share out the loops along the row and join their partial results.
// Everything else they all compute alike, and one of them stores.
//
//   for (int k = 0; k < n; ++k)
//     sum += row[k];
//
//   for (int k = lane; k < n; k += 32)
//     sum += row[k];
//   for (int gap = 16; gap > 0; gap /= 2)
//     sum += __shfl_xor_sync(~0u, sum, gap);

#include "checks/access/rows/FirstLane.h"
#include "checks/access/rows/Reductions.h"
#include "checks/access/rows/RowRewrites.h"
#include "checks/analysis/ast/Source.h"
#include "checks/analysis/trace/Dependence.h"
#include "checks/analysis/trace/HostTrace.h"
#include "checks/rewrite/edit/Spelling.h"
#include "checks/rewrite/edit/Statements.h"
#include "checks/rewrite/edit/Style.h"
#include "checks/rewrite/legality/IndexUses.h"
#include "checks/rewrite/legality/Instantiations.h"
#include "checks/rewrite/legality/KernelTraits.h"
#include "checks/rewrite/legality/LaunchSites.h"
#include "checks/rewrite/legality/Mutation.h"
#include "checks/rewrite/legality/Resources.h"
#include "checks/rewrite/legality/Rounding.h"
#include "checks/rewrite/steps/LaunchEdits.h"
#include "checks/rewrite/steps/Positions.h"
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
               const KernelTrace &Trace, unsigned Lanes)
      : Wanted(Wanted), Instance(Instance), Context(Wanted.Unit.context()),
        Trace(Trace), Code(Instance, Trace), Body(Instance.Function->getBody()),
        Lanes(Lanes),
        Loops(findRowLoops(Wanted, Instance, Trace, RowKind::Strided)),
        Edits(Context), Lane(Edits.freshName("lane", Instance.Written)),
        Gap(Edits.freshName("gap", Instance.Written)),
        Unit(Style::of(Instance.Written).Step) {
    forEachSimpleStatement(
        Body, [&](const Stmt *S, const Stmt *Parent) { Parents[S] = Parent; });
  }

  RewriteResult run() {
    Fix Draft{
        .Title = Lanes == WarpSize
                     ? "give each row to a warp"
                     : formatv("give each row to {0} lanes", Lanes).str(),
        .Assumes =
            {{Assumption::Launch,
              formatv("launches {0} times the blocks", Lanes)},
             {Assumption::Launch,
              formatv("assumes that blocks are a multiple of {0} threads wide",
                      Lanes)},
             {Assumption::NoOverlap,
              "assumes that no output overlaps an input"}},
        .Launch = {.Lanes = Lanes}};
    const KernelTraits Traits = traitsOf(Wanted.Unit, Instance);
    if (!Traits.WhyRefused.empty())
      Edits.refuse("the kernel " + Traits.WhyRefused);
    if (!Traits.Discarded.empty())
      Edits.refuse("the kernel " + Traits.Discarded);
    if (Traits.HasBarriers || Traits.UsesSharedMemory || Traits.Prints)
      Edits.refuse("the kernel's threads do more than work on a row each");
    assumeOfTraits(Traits, Draft);
    takeRegisters(Wanted.Unit, Instance, JoinRegisters, Draft, Edits);
    if (hasRepeatedUpdates(Wanted.Unit, Instance))
      Edits.refuse(
          "threads that differ only in y or z race to update the same element");
    for (const KernelPrediction &Under : Wanted.Unit.predictions(Instance))
      if (Under.Launched.From &&
          !Under.Launched.From->Block[0]->is(Op::Constant))
        Edits.refuse("the block's width is chosen at run time");
      else if (Under.Launched.Block[0] % Lanes != 0)
        Edits.refuse(
            formatv("the block's width is not a multiple of {0}", Lanes));
    requireBuiltins(Instance.Written, Edits);
    changeLaunches(Wanted.Unit, Instance, Draft, Edits);
    keepShareable();
    const FirstLane Alone(Code, Loops, Edits);
    for (const RowLoop &Found : Loops)
      shareOut(Found, Alone);
    electWriters(Alone);
    renumberThreads();
    if (Reduces) {
      Draft.Assumes.add(Assumption::Rounding, "reorders sums");
      Draft.Tolerance = llvm::any_of(Trace.Accesses,
                                     [](const Access &A) {
                                       return A.writes() && A.Size == 2;
                                     })
                            ? HalfTolerance
                            : SingleTolerance;
    } else {
      for (const RowLoop &Found : Loops)
        assumeSameFusion(Trace, *Found.Traced, LoopChange::Reshaped, Draft);
    }
    return Edits.finish(std::move(Draft));
  }

private:
  const std::string &mask() {
    if (Mask.empty())
      Mask = Lanes == WarpSize ? "~0u"
                               : Edits.freshName("group", Instance.Written);
    return Mask;
  }

  std::vector<std::string> barrierIf(bool Needed) {
    if (!Needed)
      return {};
    return {"__syncwarp(" + (Lanes == WarpSize ? "" : mask()) + ");"};
  }

  /// All lanes of a group take the position of one thread of the old grid.
  void renumberThreads() {
    std::vector<std::string> Lines = {
        formatv("const int {0} = threadIdx.x % {1};", Lane, Lanes)};
    if (Lanes < WarpSize && !Mask.empty())
      Lines.push_back(formatv("const unsigned {0} = {1:x}u << (((threadIdx.z * "
                              "blockDim.y + threadIdx.y) * "
                              "blockDim.x + threadIdx.x) % 32 - {2});",
                              Mask, (1U << Lanes) - 1, Lane));
    Positions Old;
    if (const SmallVector<const Expr *> Indices = plainIndices();
        !Indices.empty()) {
      for (const Expr *Index : Indices)
        Edits.replace(
            Index->getSourceRange(),
            formatv("{0}blockIdx.x * (blockDim.x / {1}) + threadIdx.x / {1}",
                    Context.getTypeSize(Index->getType()) > 32
                        ? "(" + textOf(Index->getType(), Context) + ")"
                        : "",
                    Lanes));
    } else {
      const std::tuple<Op, StringRef, const char *> Formulas[] = {
          {Op::ThreadIdx, "thread",
           "(blockIdx.x % {0} * blockDim.x + threadIdx.x) / {0}"},
          {Op::BlockIdx, "block", "blockIdx.x / {0}"},
          {Op::GridDim, "blocks", "gridDim.x / {0}"}};
      for (const auto &[Variable, Name, Formula] : Formulas)
        if (readsPosition(Wanted.Unit, Instance, {Variable, 0}))
          Lines.push_back(formatv("const unsigned {0} = {1};",
                                  Old[{Variable, 0}] =
                                      Edits.freshName(Name, Instance.Written),
                                  formatv(Formula, Lanes).str()));
    }
    declarePositions(Wanted.Unit, Instance, Old, Lines, Edits);
  }

  /// Each `blockIdx.x * blockDim.x + threadIdx.x`, if the kernel knows its
  /// position along x in no other way.
  SmallVector<const Expr *> plainIndices() const {
    SmallVector<const Expr *> Indices;
    Editor Trial(Context);
    bool IsPlain = traitsOf(Wanted.Unit, Instance).IndexReaders.empty();
    forEach<Expr>(Body, [&](const Expr *E) {
      if (llvm::any_of(Indices,
                       [&](const Expr *Index) { return holds(Index, E); }))
        return;
      const Term *Value = Trace.Values.lookup(E);
      const auto *Property = dyn_cast<MSPropertyRefExpr>(E);
      if (isa<BinaryOperator>(E) && Value &&
          Expander()(Value) == indexInGrid(Wanted.Unit.arena().T, 0) &&
          readsOnlyBuiltins(E) && E->getBeginLoc().isFileID()) {
        Indices.push_back(E);
        Trial.spanOf(E);
      }
      IsPlain &= !Property || Property->getPropertyDecl()->getName() != "x";
    });
    return IsPlain && !Trial.refused() ? Indices : SmallVector<const Expr *>();
  }

  static bool readsOnlyBuiltins(const Expr *E) {
    bool Only = true;
    forEach<DeclRefExpr>(E, [&](const DeclRefExpr *Reference) {
      Only &= builtinNamedBy(Reference).has_value();
    });
    return Only;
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

  /// A pointer that went along the row stays at its start, and gets a
  /// subscript.
  void pin(const Cursor &Moving, const RowLoop &Loop, bool FromZero) {
    const Stmt *Declaration = Code.declarationOf(Moving.Pointer);
    if (!FromZero ||
        Code.loopAround(Loop.header()) !=
            (Declaration ? Code.loopAround(Declaration) : nullptr) ||
        llvm::any_of(referencesIn(Body), [&](const DeclRefExpr *Mention) {
          return Mention->getDecl() == Moving.Pointer &&
                 Code.precedes(Loop.header(), Mention);
        }))
      return Edits.refuse("'" + Moving.Pointer->getNameAsString() +
                          "' must go on from where the loop leaves it");
    for (const Expr *Site : Moving.Sites)
      Edits.replace(Site->getSourceRange(),
                    formatv("{0}[{1}]", Moving.Pointer->getName(),
                            Loop.Counter->getName()));
    if (Code.parent(Moving.Increment) == Loop.Body)
      Edits.remove(Edits.statement(Moving.Increment));
  }

  std::string refusalToShare(const RowLoop &Loop) {
    if (!Loop.WhyRefused.empty())
      return Loop.WhyRefused;
    const std::string Why = findReductions(Loop, Instance.Function).WhyRefused;
    return !Why.empty() || (startOf(Loop) && Parents.contains(Loop.header()))
               ? Why
               : "the loop's counter is used outside it";
  }

  /// All lanes run the other loops whole. One of the target's must be left.
  void keepShareable() {
    std::string Reason = "the row may not be a plain run of elements";
    const auto IsWanted = [&](const RowLoop &Loop) {
      return llvm::any_of(Loop.Streams, [&](const RowLoop::Stream &Row) {
        return isTargeted(Row, Wanted);
      });
    };
    llvm::erase_if(Loops, [&](const RowLoop &Loop) {
      const std::string Why = refusalToShare(Loop);
      if (!Why.empty() && IsWanted(Loop))
        Reason = Why;
      return !Why.empty();
    });
    if (llvm::none_of(Loops, IsWanted))
      Edits.refuse(Reason);
  }

  void shareOut(const RowLoop &Loop, const FirstLane &Alone) {
    const Reductions Folds = findReductions(Loop, Instance.Function);
    const Expr *Start = startOf(Loop);
    Reduces |= !Folds.Found.empty();
    const auto *Zero = dyn_cast<IntegerLiteral>(Start->IgnoreImpCasts());
    const bool FromZero =
        Zero && Zero->getValue() == 0 && Zero->getLocation().isFileID();
    if (FromZero)
      Edits.replace(Start->getSourceRange(), Lane);
    else if (asFactor(Start, Edits) == Edits.text(Start))
      Edits.insertAfter(Start->getEndLoc(), " + " + Lane);
    else {
      Edits.insertBefore(Start->getBeginLoc(), "(");
      Edits.insertAfter(Start->getEndLoc(), ") + " + Lane);
    }
    for (const Cursor &Moving : Loop.Cursors)
      pin(Moving, Loop, FromZero);
    Edits.replace(Loop.header()->getInc()->getSourceRange(),
                  formatv("{0} += {1}", Loop.Counter->getName(), Lanes));

    // A lane may touch what another lane wrote before, or will write after.
    const bool Shares = llvm::any_of(Loop.Accesses, [&](const Access *A) {
      return A->writes() &&
             (A->Kind == AccessKind::Atomic ||
              changesIn(A->Address, *Loop.Traced)) &&
             llvm::any_of(Trace.Accesses, [&](const Access &Other) {
               return conflictEvenIfApart(*A, Other) &&
                      (&Other != A || A->Kind != AccessKind::Atomic) &&
                      (!Other.isInside(Loop.Traced) || Loop.Traced->Parent);
             });
    });
    std::vector<std::string> Before = barrierIf(Shares);
    std::vector<std::string> After = Before;
    for (const Reduction &Fold : Folds.Found)
      join(Fold, Loop, Alone, Before, After);
    enclose(Loop.header(), Before, After);
  }

  /// Whether a sum is a variable that is zero whenever the loop begins.
  bool startsAtZero(const Reduction &Fold, const RowLoop &Loop) const {
    const VarDecl *Sum = variableNamedBy(Fold.Accumulator);
    const Stmt *Declaration = Sum ? Code.declarationOf(Sum) : nullptr;
    if (!Declaration || !Sum->getInit() ||
        !Sum->getType()->isArithmeticType() || !Sum->hasLocalStorage() ||
        Code.loopAround(Declaration) != Code.loopAround(Loop.header()) ||
        hasConditional(
            {Declaration->getBeginLoc(), Loop.header()->getBeginLoc()},
            Context))
      return false;
    const Expr *Start = Sum->getInit()->IgnoreParenCasts();
    bool IsTrue = true;
    return isa<IntegerLiteral, FloatingLiteral>(Start) &&
           Start->getBeginLoc().isFileID() &&
           Start->EvaluateAsBooleanCondition(IsTrue, Context) && !IsTrue &&
           llvm::none_of(referencesIn(Body), [&](const DeclRefExpr *Mention) {
             return Mention->getDecl() == Sum &&
                    Code.precedes(Mention, Loop.Body);
           });
  }

  void join(const Reduction &Fold, const RowLoop &Loop, const FirstLane &Alone,
            std::vector<std::string> &Before, std::vector<std::string> &After) {
    const std::string Total = Edits.text(Fold.Accumulator);
    After.push_back(
        formatv("for (int {0} = {1}; {0} > 0; {0} /= 2)", Gap, Lanes / 2));
    if (Fold.Folds == Reduction::Extremum) {
      After.push_back(
          formatv("{0}{1} = {2}({1}, __shfl_xor_sync({4}, {1}, {3}));", Unit,
                  Total, Fold.Function, Gap, mask()));
      return;
    }
    const auto Exchange = [&](const std::string &Sum) {
      After.push_back(formatv("{0}{1} += __shfl_xor_sync({3}, {1}, {2});", Unit,
                              Sum, Gap, mask()));
    };
    if (startsAtZero(Fold, Loop))
      return Exchange(Total);
    const std::string Type =
        spellElementType(Fold.Accumulator, Instance.Function);
    if (Type.empty())
      Edits.refuse("the type of the sum has no name here");
    const std::string Part = Edits.freshName("part", Instance.Written);
    for (const Expr *Mention : Fold.Mentions)
      Edits.replace(Mention->getSourceRange(), Part);
    Before.push_back(formatv("{0} {1} = 0;", Type, Part));
    Exchange(Part);
    if (variableNamedBy(Fold.Accumulator))
      return After.push_back(formatv("{0} += {1};", Total, Part));
    const std::vector<std::string> Fence =
        barrierIf(Alone.concernsOthers(Fold.Mentions));
    llvm::append_range(After, Fence);
    After.push_back(formatv("if ({0} == 0) {1} += {2};", Lane, Total, Part));
    llvm::append_range(After, Fence);
  }

  void electWriters(const FirstLane &Alone) {
    for (const FirstLane::Store &Each : Alone.stores()) {
      enclose(Each.Statement, barrierIf(Each.WaitsBefore),
              barrierIf(Each.WaitsAfter));
      Edits.insertBefore(Each.Statement->getBeginLoc(),
                         "if (" + Lane + " == 0) ");
    }
  }

  const Target &Wanted;
  const Kernel &Instance;
  const ASTContext &Context;
  const KernelTrace &Trace;
  TracedBody Code;
  const Stmt *Body;
  unsigned Lanes;
  std::vector<RowLoop> Loops;
  Editor Edits;
  std::string Lane, Gap, Unit;
  /// The name of the group's mask, once something needs it.
  std::string Mask;
  llvm::MapVector<const Stmt *, const Stmt *> Parents;
  bool Reduces = false;
};

} // namespace

/// The sizes of group that may suit rows of some length, the likeliest first.
static SmallVector<unsigned> groupsFor(double Length, unsigned BlockWidth) {
  SmallVector<unsigned> Groups;
  for (const unsigned Lanes : {32U, 16U, 8U, 4U})
    if (3 * Lanes <= Length && BlockWidth % Lanes == 0)
      Groups.push_back(Lanes);
  // A lane does best with about sixteen elements.
  const auto Misfit = [&](unsigned Lanes) {
    return std::abs(std::log2(Length / 16 / Lanes));
  };
  llvm::stable_sort(
      Groups, [&](unsigned A, unsigned B) { return Misfit(A) < Misfit(B); });
  return Groups;
}

std::vector<RewriteResult> warpPerRow(const Target &Wanted) {
  if (!walksTargetedRow(Wanted))
    return {};
  const LaunchConfig &Launched = Wanted.Under.Launched;
  Warp Sampled(Launched, Wanted.Unit.ranges(Wanted.Subject), {});
  double Length = 0;
  for (const Prediction *P : Wanted.Wasteful)
    if (movesAlongRow(*P->Subject))
      Length = std::max(Length, Sampled.iterationsOf(*P->Subject->Inside));
  const SmallVector<unsigned> Groups = groupsFor(Length, Launched.Block[0]);
  if (Groups.empty())
    return {Refusal{.Reason =
                        "the rows are too short, or the block too narrow, "
                        "to share out among four lanes"}};
  return variantsOf(Wanted, ArrayRef<unsigned>(Groups), [&](unsigned Lanes) {
    return rewriteInstantiations(
        Wanted, Sway::Expression,
        [&](const Kernel &Instance, const KernelTrace &Trace) {
          return WarpAssigner(Wanted, Instance, Trace, Lanes).run();
        });
  });
}

} // namespace cudalint
