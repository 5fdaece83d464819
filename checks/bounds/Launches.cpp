// cuda-bounds-launch: launches over the hardware's limits, grids that are
// rounded down, and dynamic shared memory that is too small.

#include "checks/analysis/ast/Jumps.h"
#include "checks/analysis/ast/Source.h"
#include "checks/analysis/host/HostTracer.h"
#include "checks/analysis/warp/Prediction.h"
#include "checks/analysis/witness/BlockRun.h"
#include "checks/bounds/Bounds.h"
#include "checks/bounds/Overruns.h"
#include "checks/rewrite/edit/Editor.h"
#include "checks/rewrite/edit/Spelling.h"
#include "checks/rewrite/edit/Statements.h"
#include "checks/rewrite/legality/LaunchSites.h"
#include "checks/rewrite/legality/Mutation.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;
using llvm::formatv;

namespace cudalint {

/// Empty if the constants of a launch are within the limits.
static std::string excessOf(const Launch &From) {
  int64_t Count = 1;
  for (const Term *Extent : From.Block)
    Count = compute(Op::Mul, Count, Extent->constant().value_or(1));
  if (Count > MostThreads)
    return formatv("the block has {0} threads, and {1} is the most", Count,
                   MostThreads);
  if (const unsigned Bound = launchBound(From.Kernel); Bound && Count > Bound)
    return formatv(
        "the block has {0} threads, and '__launch_bounds__' allows {1}", Count,
        Bound);
  if (const int64_t Depth = From.Block[2]->constant().value_or(0);
      Depth > DeepestBlock)
    return formatv("the block's z is {0}, and {1} is the most", Depth,
                   DeepestBlock);
  for (const unsigned Axis : {1U, 2U})
    if (const int64_t Blocks = From.Grid[Axis]->constant().value_or(0);
        Blocks > HighestGrid)
      return formatv("the grid's {0} is {1}, and {2} is the most", "xyz"[Axis],
                     Blocks, HighestGrid);
  return "";
}

static bool lacksOptIn(const Launch &From, Program &P) {
  return From.SharedBytes->constant().value_or(0) > UsualSharedBytes &&
         !isImported(From.Path) &&
         !mentionsWord(P, "cudaFuncAttributeMaxDynamicSharedMemorySize") &&
         !mentionsWord(P, "CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES") &&
         !P.context().getSourceManager().isInSystemHeader(
             From.Site->getBeginLoc());
}

static RewriteResult optIn(const Launch &From, const ASTContext &Context) {
  const auto *Call = dyn_cast<CUDAKernelCallExpr>(From.Site);
  const auto *Name =
      Call ? dyn_cast<DeclRefExpr>(Call->getCallee()->IgnoreParenImpCasts())
           : nullptr;
  if (!Name)
    return Refusal{OptIn.str(),
                   "the launch does not name its kernel before '<<<'"};
  Editor Edits(Context);
  const Expr *Bytes = configurationOf(Call)[2];
  const ParentMap &Parents = parentsIn(From.Path->Function);
  const Stmt *Around = Parents.getParent(Call);
  if (isa<ExprWithCleanups>(Around))
    Around = Parents.getParent(Around);
  const FunctionTemplateDecl *Template = From.Kernel->getPrimaryTemplate();
  if (!isa<CompoundStmt>(Around) && !isBodyOf(Call, Around))
    Edits.refuse("the launch is not a statement of its own");
  else if (!isPure(Bytes, Context))
    Edits.refuse("the size has side effects");
  else if (Template
               ? Name->getNumTemplateArgs() < Template->getTemplateParameters()
                                                  ->getMinRequiredArguments()
               : Name->hadMultipleCandidates())
    Edits.refuse("only the arguments tell which kernel is meant");
  surround({statementRange(Call, Context),
            isa<CompoundStmt>(Around) ? nullptr : Around},
           {formatv("cudaFuncSetAttribute({0}, "
                    "cudaFuncAttributeMaxDynamicSharedMemorySize, {1});",
                    Edits.text(Name), Edits.text(Bytes))
                .str()},
           {}, Edits);
  return Edits.finish(
      correction(OptIn, "allow the kernel that much shared memory",
                 "lets the launch run on a GPU that has that much"));
}

/// Whether the host compares a large constant with something that it finds out
/// at run time, such as the device's limit.
static bool isGuardedByDevice(const Launch &From) {
  bool Asks = false;
  if (From.Guard)
    walk(From.Guard, [&](const Term *Part) {
      Asks |= Part->isComparison() &&
              llvm::any_of(Part->operands(), [&](const Term *Side) {
                return Side->constant().value_or(0) > DeepestBlock;
              });
      return !Asks;
    });
  return Asks;
}

/// The `n / b` that gives a launch's grid along an axis, with nothing added.
static const BinaryOperator *bareQuotient(const Launch &From, unsigned Axis) {
  const auto *Call = dyn_cast<CUDAKernelCallExpr>(From.Site);
  if (!Call || isImported(From.Path))
    return nullptr;
  const FunctionDecl *Holder = From.Path->Function;
  const Expr *Grid = configurationOf(Call)[0];
  // Whether the variables keep their values is slow to tell, so it comes last.
  llvm::SmallPtrSet<const VarDecl *, 2> Counts;
  const auto InitializerOf = [&](const Expr *E) {
    for (const VarDecl *Variable = nullptr; E &&
                                            (Variable = variableNamedBy(E)) &&
                                            Counts.insert(Variable).second;)
      E = Variable->isLocalVarDecl() ? Variable->getInit() : nullptr;
    return E;
  };
  const VarDecl *Extent = variableNamedBy(Grid);
  const auto Axes =
      axesOf(Extent && Extent->getInit() ? Extent->getInit() : Grid, Holder);
  const Expr *Blocks = InitializerOf(Axis < Axes.size() ? Axes[Axis]
                                     : Axis == 0        ? Grid
                                                        : nullptr);
  const auto *Quotient =
      Blocks ? dyn_cast<BinaryOperator>(Blocks->IgnoreParenImpCasts())
             : nullptr;
  if (!Quotient || Quotient->getOpcode() != BO_Div)
    return nullptr;
  bool IsBare = true;
  forEach<BinaryOperator>(Quotient->getLHS(), [&](const BinaryOperator *Part) {
    IsBare &= !Part->isAdditiveOp();
  });
  // Code that works out the remainder sees to it, and a call out of view may
  // rule one out.
  const auto IsSame = [&](const Expr *A, const Expr *B) {
    return textOf(A->IgnoreParenImpCasts(), Holder->getASTContext()) ==
           textOf(B->IgnoreParenImpCasts(), Holder->getASTContext());
  };
  const Expr *Size = Quotient->getLHS(), *Divisor = Quotient->getRHS();
  const auto IsCount = [&](const Expr *E) {
    return Counts.contains(variableNamedBy(E)) || IsSame(E, Quotient);
  };
  forEach<BinaryOperator>(Holder->getBody(), [&](const BinaryOperator *Part) {
    const Expr *Left = Part->getLHS(), *Right = Part->getRHS();
    IsBare &= !(Part->getOpcode() == BO_Rem && IsSame(Right, Divisor)) &&
              !(Part->getOpcode() == BO_And && IsSame(Left, Size)) &&
              !(Part->getOpcode() == BO_Mul &&
                ((IsCount(Left) && IsSame(Right, Divisor)) ||
                 (IsCount(Right) && IsSame(Left, Divisor))));
  });
  forEach<CallExpr>(Holder->getBody(), [&](const CallExpr *Other) {
    IsBare &= Other->getNumArgs() != 2 || isa<CUDAKernelCallExpr>(Other) ||
              !IsSame(Other->getArg(0), Size) ||
              !IsSame(Other->getArg(1), Divisor);
  });
  return IsBare && axesOf(Grid, Holder) == Axes &&
                 llvm::none_of(Counts,
                               [&](const VarDecl *Variable) {
                                 return mayChange(Holder->getBody(), Variable);
                               })
             ? Quotient
             : nullptr;
}

namespace {

/// Finds a store that a block would make at its own place in the data.
class StoreFinder : public BlockRun {
public:
  StoreFinder(const KernelTrace &Trace, Scenario &S, Triple BlockIndex)
      : BlockRun(Trace, S, BlockIndex) {
    run();
  }

  const Access *Found = nullptr;
  Choices RestsOn = 0;
  bool IsSure = true;

private:
  bool caresFor(const Access &A) const override {
    return A.writes() && A.space() == Space::Global &&
           (allInputs(A.Guard) & FromBlock);
  }
  void onAccess(const Access &A, const Arrival &Come) override {
    IsSure &= Come.Sure.any();
    if (Come.Sure.any() && !Found) {
      Found = &A;
      RestsOn = Come.RestsOn;
    }
  }
};

} // namespace

/// Whether the kernel's own guard has work for the block after the last, and
/// for none after that.
static std::string workLeftOut(const KernelTrace &Trace,
                               const LaunchConfig &Launched, unsigned Axis,
                               const ASTContext &Context) {
  bool Strides = false;
  for (const Access &A : Trace.Accesses)
    walk({A.Address, A.Guard}, [&](const Term *Part) {
      Strides |= Part->is(Op::GridDim);
      return true;
    });
  for (const Sizes Kind : {Sizes::Odd, Sizes::OddBlocks}) {
    std::optional<Scenario> S =
        Strides ? std::nullopt : scenarioOf(Trace, Launched, Kind);
    if (!S || !S->GridRestsOn)
      continue;
    Triple Next = {};
    Next[Axis] = S->Grid[Axis];
    const StoreFinder Missing(Trace, *S, Next);
    ++Next[Axis];
    const StoreFinder Beyond(Trace, *S, Next);
    if (Missing.Found && !Beyond.Found && Beyond.IsSure)
      return formatv(
          "{0} blocks of {1} threads{4} never come to the last of '{2}'{3}",
          S->Grid[Axis], S->Block[Axis], textOf(Missing.Found->Site, Context),
          S->describe(*S->GridRestsOn),
          S->Block[1] * S->Block[2] > 1 || Axis > 0
              ? std::string(" along ") + "xyz"[Axis]
              : "");
  }
  return "";
}

/// The same for the sizes that a launching function lets any caller pass. Its
/// kernel's guard shows that they were meant to work.
static std::string workLeftOutForOthers(Program &P, const Kernel &K,
                                        const Launch &From, unsigned Axis) {
  const FunctionDecl *Holder = From.Path->Function;
  // A caller that works its size out may have rounded it.
  if (!From.Path->Caller || !From.Grid[Axis]->is(Op::Constant) ||
      !Holder->isExternallyVisible() || Holder->param_empty() ||
      llvm::none_of(P.trace(K).Accesses, [](const Access &A) {
        return allInputs(A.Guard) & FromBlock;
      }))
    return "";
  bool CallerRounds = false;
  forEach<BinaryOperator>(From.Path->Caller->Function->getBody(),
                          [&](const BinaryOperator *Part) {
                            CallerRounds |= Part->getOpcode() == BO_And ||
                                            Part->getOpcode() == BO_Rem;
                          });
  if (CallerRounds)
    return "";
  const HostTrace Alone = traceFrom(Holder, P.arena(), P.index(), P.imports());
  for (const Launch &Open : Alone.Launches)
    if (Open.Site == From.Site)
      return workLeftOut(P.trace(K),
                         launchConfigsOf(K.Function, P.trace(K), &Open).front(),
                         Axis, P.context());
  return "";
}

static RewriteResult roundUp(const BinaryOperator *Quotient,
                             const KernelTrace &Trace,
                             const ASTContext &Context) {
  Editor Edits(Context);
  for (const Access &A : Trace.Accesses)
    if (A.space() == Space::Global && (allInputs(A.Address) & FromBlock) &&
        !(allInputs(A.Guard) & FromBlock))
      Edits.refuse("no guard keeps another block from '" +
                   textOf(A.Site, Context) + "'");
  if (!isPure(Quotient->getRHS(), Context))
    Edits.refuse("the divisor has side effects");
  Edits.replace(Quotient->getLHS()->getSourceRange(),
                formatv("({0} + {1} - 1)", Edits.text(Quotient->getLHS()),
                        Edits.text(Quotient->getRHS())));
  return Edits.finish(correction(RoundGridUp, "round the grid up",
                                 "launches one more block for the remainder"));
}

std::vector<Finding> checkLaunches(Program &P, OptionLookup /*Option*/) {
  Faults All(P.context());
  for (const Launch &From : P.host().Launches) {
    if (!From.Kernel || !isKernel(From.Kernel) || isLibrary(From.Kernel) ||
        !isSound(From.Path, P.index()) || isGuardedByDevice(From))
      continue;
    if (const std::string Why = excessOf(From); !Why.empty())
      All.add(From.Site, "this launch fails: " + Why);
    else if (lacksOptIn(From, P))
      if (Finding *New = All.add(
              From.Site, formatv("this launch fails: it asks for {0} bytes of "
                                 "shared memory, and more than {1} take "
                                 "cudaFuncAttributeMaxDynamicSharedMemorySize",
                                 From.SharedBytes->Value, UsualSharedBytes)))
        New->offer([&P, &From] { return optIn(From, P.context()); });
  }
  for (const StrayAccess &Found : P.memo<Overruns>().Accesses)
    if (Finding *New =
            Found.IsInDynamicShared
                ? All.add(Found.From->Site,
                          "this launch gives too little shared memory: " +
                              Found.Witness)
                : nullptr)
      New->Notes = {All.noteAt(Found.Made->Site, "the access is made here")};
  llvm::DenseSet<const Expr *> TriedAlone;
  for (const Kernel &K : P.kernels())
    for (const Launch *From : P.launches(K))
      for (unsigned Axis = 0; Axis < 3; ++Axis) {
        const BinaryOperator *Quotient = bareQuotient(*From, Axis);
        if (!Quotient || P.predictions(K).empty())
          continue;
        std::string Witness = workLeftOut(
            P.trace(K), launchConfigsOf(K.Function, P.trace(K), From).front(),
            Axis, P.context());
        const bool IsInView = !Witness.empty();
        if (!IsInView && TriedAlone.insert(Quotient).second)
          Witness = workLeftOutForOthers(P, K, *From, Axis);
        Finding *New =
            Witness.empty()
                ? nullptr
                : All.add(Quotient, "the grid is rounded down: " + Witness);
        if (!New)
          continue;
        New->Notes = {
            All.noteAt(From->Site, "'" + K.Name + "' is launched here")};
        if (!IsInView)
          New->Notes.push_back(All.noteAt(
              From->Path->Function->getBody(),
              "'" + From->Path->Function->getNameAsString() +
                  "' accepts such sizes, though no caller in view passes one"));
        New->offer([&P, &K, Quotient] {
          return roundUp(Quotient, P.trace(K), P.context());
        });
      }
  return All.take();
}

} // namespace cudalint
