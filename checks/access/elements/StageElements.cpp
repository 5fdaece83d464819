// stage-elements: the lanes of a warp move their elements together, word by
// neighbouring word, and exchange them through shared memory. An element that
// is copied whole is staged where it is copied, which assumes nothing. Elements
// that are used piece by piece are left to StageRuns.cpp.
//
//   out[i] = in[i];
//
//   storeStaged<256>(out[i], loadStaged<256>(in[i]));

#include "checks/access/elements/StageElements.h"
#include "checks/access/elements/ElementMoves.h"
#include "checks/access/elements/ElementRun.h"
#include "checks/analysis/ast/Index.h"
#include "checks/analysis/ast/Jumps.h"
#include "checks/analysis/ast/Source.h"
#include "checks/rewrite/legality/Builds.h"
#include "checks/rewrite/legality/Mutation.h"
#include "checks/rewrite/legality/Resources.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/Attr.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/Support/FormatVariadic.h"
#include <set>

using namespace clang;
using llvm::formatv;

namespace cudalint {

/// For the lanes' positions and addresses, besides a copy of each element.
static constexpr int64_t MoveRegisters = 24;

/// The trivial construction or assignment that copies an access's element.
static const Expr *copyAround(const Access &A) {
  if (A.Kind == AccessKind::Atomic || A.Size == 0 ||
      !A.Site->getType()->isRecordType())
    return nullptr;
  const Expr *Found = nullptr;
  forEach<Expr>(A.Path->Function->getBody(), [&](const Expr *E) {
    const Expr *Operand = nullptr;
    if (const auto *Made = dyn_cast<CXXConstructExpr>(E)) {
      if (!A.writes() && Made->getNumArgs() == 1 &&
          Made->getConstructor()->isTrivial())
        Operand = Made->getArg(0);
    } else if (const auto *Call = dyn_cast<CXXOperatorCallExpr>(E)) {
      if (Call->getOperator() == OO_Equal && Call->getDirectCallee() &&
          Call->getDirectCallee()->isTrivial())
        Operand = Call->getArg(A.writes() ? 0 : 1);
    }
    if (Operand && Operand->IgnoreParenImpCasts() == A.Site &&
        ASTContext::hasSameUnqualifiedType(E->getType(), A.Site->getType()))
      Found = E;
  });
  return Found;
}

/// Whether evaluating `First` may change what `Second` gives.
static bool affects(const Expr *First, const Expr *Second,
                    const ASTContext &Context) {
  bool Affects = First->HasSideEffects(Context, false);
  forEach<DeclRefExpr>(Second, [&](const DeclRefExpr *Reference) {
    const auto *Variable = dyn_cast<VarDecl>(Reference->getDecl());
    Affects |= Variable && Variable->getType()->isIntegerType() &&
               mayChange(First, Variable);
  });
  return Affects;
}

static void stageStore(const CXXOperatorCallExpr *Assignment,
                       const FunctionDecl *Holder, unsigned Threads,
                       Editor &Edits) {
  const ASTContext &Context = Holder->getASTContext();
  const Expr *To = Assignment->getArg(0);
  const Expr *Value = Assignment->getArg(1);
  const ParentMap &Parents = parentsIn(Holder);
  const Stmt *Around = Parents.getParent(Assignment);
  if (isa<ExprWithCleanups>(Around))
    Around = Parents.getParent(Around);
  if (isa<Expr, DeclStmt, ReturnStmt>(Around))
    Edits.refuse("the value of the assignment is used");
  if (affects(To, Value, Context) || affects(Value, To, Context))
    Edits.refuse("the order of the assignment's two sides may matter");
  const Expr *Written = Value->IgnoreUnlessSpelledInSource();
  if (!isa<InitListExpr>(Written) &&
      !ASTContext::hasSameUnqualifiedType(Written->getType(), To->getType()))
    Edits.refuse("the assignment converts its value");
  Edits.replace({To->getBeginLoc(), Assignment->getOperatorLoc()},
                formatv("storeStaged<{0}>({1},", Threads, Edits.text(To)));
  Edits.insertAfter(Assignment->getEndLoc(), ")");
}

/// Every kernel that comes to one of the sites needs the shared memory and the
/// registers too.
static void checkKernels(const Target &Wanted,
                         ArrayRef<const Prediction *> Whole, unsigned Threads,
                         Fix &Draft, Editor &Edits) {
  Program &Unit = Wanted.Unit;
  const auto IsSite = [&](const Access &A) {
    return llvm::any_of(Whole, [&](const Prediction *P) {
      return P->Subject->Site->getSourceRange() == A.Site->getSourceRange();
    });
  };
  const FunctionDecl *Holder = writtenForm(Whole[0]->Subject->Path->Function);
  for (const Kernel &Other : Unit.allKernels()) {
    if (!Unit.whyNotAnalysed(Other).empty() ||
        llvm::none_of(Unit.index().reachableFrom(Other.Function),
                      [&](const FunctionDecl *Reached) {
                        return writtenForm(Reached) == Holder;
                      }))
      continue;
    std::set<int64_t> Areas;
    int64_t Largest = 0;
    const auto Add = [&](const Access &A) {
      if (std::string Why = whyNotMovable(A.Site->getType(), Unit.context());
          !Why.empty())
        Edits.refuse(std::move(Why));
      Largest = std::max(Largest, A.Size);
      Areas.insert(
          stagingBytes(A.Site->getType(), 1, Threads, Unit.arena().Types));
    };
    for (const Prediction *P : Whole)
      Add(*P->Subject);
    for (const Access &A : Unit.trace(Other).Accesses)
      if (IsSite(A))
        Add(A);
    takeSharedMemory(Unit, Other, llvm::sum_of(Areas), Draft, Edits);
    takeRegisters(Unit, Other, MoveRegisters + (Largest / 4), Draft, Edits);
    assumeThisBuild(Unit, Other, Sway::Type, Draft);
  }
  if (!isKernel(Holder) && Holder->isExternallyVisible())
    Draft.Assumes.add(Assumption::Resources,
                      "assumes that kernels in other files that call '" +
                          Holder->getNameAsString() +
                          "' have shared memory and registers to spare");
}

/// An assignment may leave padding as it is, but a move by words does not.
static bool storesPadding(ArrayRef<const Prediction *> Whole, Layouts &Types) {
  return llvm::any_of(Whole, [&](const Prediction *P) {
    const Layout &Parts = Types.of(P->Subject->Type);
    int64_t Used = 0;
    for (const Leaf &Part :
         llvm::concat<const Leaf>(Parts.Leaves, Parts.LongArrays))
      Used += Part.Size;
    return P->Subject->writes() && Used < P->Subject->Size;
  });
}

static RewriteResult stageWhole(const Target &Wanted,
                                ArrayRef<const Prediction *> Whole) {
  Program &Unit = Wanted.Unit;
  Editor Edits(Unit.context());
  const FunctionDecl *Holder = Whole[0]->Subject->Path->Function;
  if (isLambdaCallOperator(Holder))
    Edits.refuse("the element is copied in a lambda");
  if (!Holder->hasAttr<CUDAGlobalAttr>() && runsOnHost(Holder))
    Edits.refuse("'" + Holder->getNameAsString() + "' also runs on the host");
  const SourceManager &Sources = Unit.context().getSourceManager();
  if (!isKernel(Holder) &&
      !Sources.isInMainFile(Sources.getExpansionLoc(Holder->getLocation())))
    Edits.refuse("a host compiler may read '" + Holder->getNameAsString() +
                 "' in its header");
  Fix Draft{.Title =
                "move each warp's elements together, through shared memory"};
  if (storesPadding(Whole, Unit.arena().Types))
    Draft.Assumes.add(Assumption::Layout,
                      "also writes the padding between fields");
  const unsigned Threads = largestBlock(Unit, Wanted.Subject);
  checkKernels(Wanted, Whole, Threads, Draft, Edits);
  for (const Prediction *P : Whole) {
    const Access &A = *P->Subject;
    if (A.writes())
      stageStore(cast<CXXOperatorCallExpr>(copyAround(A)), A.Path->Function,
                 Threads, Edits);
    else
      Edits.replace(
          A.Site->getSourceRange(),
          formatv("loadStaged<{0}>({1})", Threads, Edits.text(A.Site)));
  }
  defineStagedMoves(writtenForm(Holder), Edits);
  return Edits.finish(std::move(Draft));
}

std::vector<RewriteResult> vectorizeRuns(const Target &Wanted) {
  if (Wanted.Wasteful.front()->Moves.Width >= WidestInstruction)
    return {};
  RewriteResult Result = stageRuns(Wanted, RunMover::Vectors);
  // stage-elements gives the reason why there is no run.
  if (std::holds_alternative<Refusal>(Result))
    return {};
  std::get<Fix>(Result).When = Applies::OnRequest;
  return {std::move(Result)};
}

std::vector<RewriteResult> stageElements(const Target &Wanted) {
  std::vector<const Prediction *> Whole;
  for (const Prediction *P : Wanted.Wasteful)
    if (copyAround(*P->Subject) &&
        fillsRange(P->Subject->Address, {.Size = P->Subject->Size},
                   Wanted.Under.Launched, Wanted.Unit.ranges(Wanted.Subject)))
      Whole.push_back(P);
  if (Whole.size() < Wanted.Wasteful.size()) {
    RewriteResult Runs = stageRuns(Wanted, RunMover::Warp);
    if (Whole.empty() || std::holds_alternative<Fix>(Runs))
      return {std::move(Runs)};
  }
  return {stageWhole(Wanted, Whole)};
}

} // namespace cudalint
