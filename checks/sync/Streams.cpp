// cuda-sync-stream: a read that comes before the wait for its copy, and a
// launch that leaves out the stream of the work beside it.

#include "checks/analysis/Program.h"
#include "checks/analysis/ast/Index.h"
#include "checks/analysis/ast/Jumps.h"
#include "checks/analysis/ast/Source.h"
#include "checks/analysis/trace/HostTrace.h"
#include "checks/rewrite/edit/Editor.h"
#include "checks/sync/Sync.h"

using namespace clang;

namespace cudalint {

static void findEarlyReads(Program &P, Faults &All) {
  llvm::DenseSet<const Expr *> Copies;
  for (const EarlyRead &Read : P.host().EarlyReads)
    if (isSound(Read.Path, P.index()) && Copies.insert(Read.Copy).second)
      if (Finding *New =
              All.add(Read.Site,
                      "the host reads '" + textOf(Read.Site, P.context()) +
                          "' before anything has waited for the copy into it"))
        New->Notes = {All.noteAt(Read.Copy,
                                 "this copy to pinned memory returns at once")};
}

/// The stream that a launch or an asynchronous call names. Null if none.
static const Expr *streamOf(const CallExpr *Call) {
  const auto *Launch = dyn_cast<CUDAKernelCallExpr>(Call);
  if (!Launch &&
      (Call->getNumArgs() == 0 || !isCudaApi(Call->getDirectCallee()) ||
       !apiNameOf(Call->getDirectCallee()).ends_with("Async")))
    return nullptr;
  const Expr *Stream = Launch ? configurationOf(Launch)[3]
                              : Call->getArg(Call->getNumArgs() - 1);
  ASTContext &Context = Call->getDirectCallee()->getASTContext();
  return isa<CXXDefaultArgExpr>(Stream) || Stream->isEvaluatable(Context)
             ? nullptr
             : Stream;
}

/// The default stream waits for one that a function makes without flags.
static bool mayNotBlock(const Expr *Stream, const FunctionDecl *Holder) {
  const Expr *Root = Stream->IgnoreParenImpCasts();
  if (const auto *Element = dyn_cast<ArraySubscriptExpr>(Root))
    Root = Element->getBase();
  const VarDecl *Variable = variableNamedBy(Root);
  if (!Variable || isa<ParmVarDecl>(Variable))
    return Variable || isa<CallExpr>(Root);
  bool HasFlag =
      Variable->getInit() &&
      isa<CallExpr>(withoutCopies(Variable->getInit())->IgnoreImplicit());
  forEach<CallExpr>(Holder->getBody(), [&](const CallExpr *Call) {
    if (!apiNameOf(Call->getDirectCallee()).starts_with("cudaStreamCreateWith"))
      return;
    const auto Flags =
        Call->getArg(1)->getIntegerConstantExpr(Holder->getASTContext());
    forEach<DeclRefExpr>(Call->getArg(0), [&](const DeclRefExpr *Name) {
      HasFlag |= Name->getDecl() == Variable && Flags && !Flags->isZero();
    });
  });
  return HasFlag;
}

/// A pointer that both calls get, as it is written. Empty if there is none.
static std::string sharedBuffer(const CallExpr *A, const CallExpr *B,
                                const ASTContext &Context) {
  for (const Expr *Own : A->arguments())
    for (const Expr *Other : B->arguments())
      if (const std::string Text = textOf(Own->IgnoreParenCasts(), Context);
          Own->getType()->isPointerType() && !Own->isEvaluatable(Context) &&
          !(Own->getType()->getPointeeType().isConstQualified() &&
            Other->getType()->isPointerType() &&
            Other->getType()->getPointeeType().isConstQualified()) &&
          Text == textOf(Other->IgnoreParenCasts(), Context))
        return Text;
  return "";
}

/// Whether control goes from one call to the other, and not to just one of
/// them.
static bool mayBothRun(const Stmt *A, const Stmt *B,
                       const FunctionDecl *Holder) {
  const ParentMap &Parents = parentsIn(Holder);
  const Stmt *Own = A;
  while (Parents.getParent(Own) && !holds(Parents.getParent(Own), B, Parents))
    Own = Parents.getParent(Own);
  const Stmt *Common = Parents.getParent(Own);
  bool Leaves = false;
  forEach<ReturnStmt>(Own, [&](const ReturnStmt *Return) {
    Leaves |= Parents.getParent(Return) == Parents.getParent(A);
  });
  return isa_and_nonnull<CompoundStmt>(Common) &&
         !isa_and_nonnull<SwitchStmt>(Parents.getParent(Common)) && !Leaves;
}

/// Whether later work on the default stream relies on coming after the launch.
static bool isAwaitedByDefault(const CUDAKernelCallExpr *Launch,
                               const FunctionDecl *Holder) {
  const ASTContext &Context = Holder->getASTContext();
  bool IsOpen = false, Relies = false;
  forEach<CallExpr>(Holder->getBody(), [&](const CallExpr *Call) {
    const FunctionDecl *Callee = Call->getDirectCallee();
    const bool IsApi = Callee && isCudaApi(Callee);
    if (Call == Launch)
      IsOpen = true;
    else if (IsApi && apiNameOf(Callee) == "cudaDeviceSynchronize")
      IsOpen = false;
    else if (IsOpen && Callee &&
             (isa<CUDAKernelCallExpr>(Call) ||
              (IsApi && apiNameOf(Callee).starts_with("cudaMem"))))
      Relies |= !streamOf(Call) && !sharedBuffer(Launch, Call, Context).empty();
  });
  return Relies;
}

static void reportLaunch(Program &P, const CUDAKernelCallExpr *Launch,
                         const CallExpr *Neighbour, const std::string &Buffer,
                         const FunctionDecl *Holder, Faults &All) {
  const ASTContext &Context = P.context();
  const Expr *Stream = streamOf(Neighbour);
  Finding *New = All.add(
      Launch, "this launch goes to the default stream, and other work on '" +
                  Buffer + "' to '" + textOf(Stream, Context) + "'");
  if (!New)
    return;
  New->Notes = {All.noteAt(
      Neighbour,
      "nothing orders it with this, if that stream is non-blocking")};
  New->offer([&Context, Launch, Stream, Holder] {
    Editor Edits(Context);
    if (isAwaitedByDefault(Launch, Holder))
      Edits.refuse("later work on the default stream waits for this launch");
    const VarDecl *Variable = variableNamedBy(Stream);
    if (!Variable || !Context.getSourceManager().isBeforeInTranslationUnit(
                         Variable->getLocation(), Launch->getBeginLoc()))
      Edits.refuse("the stream has no name at the launch");
    const auto Given = configurationOf(Launch);
    const bool HasBytes = !isa<CXXDefaultArgExpr>(Given[2]);
    Edits.insertAfter(Given[HasBytes ? 2 : 1]->getEndLoc(),
                      (HasBytes ? ", " : ", 0, ") + textOf(Stream, Context));
    return Edits.finish(
        correction(AddStream, "launch on '" + textOf(Stream, Context) + "'",
                   "takes the launch off the default stream"));
  });
}

static void findStrayLaunches(Program &P, const FunctionDecl *Holder,
                              Faults &All) {
  // The work in the order of the source. Null stands for what may wait for it.
  std::vector<const CallExpr *> Work;
  forEach<CallExpr>(Holder->getBody(), [&](const CallExpr *Call) {
    const FunctionDecl *Callee = Call->getDirectCallee();
    if (Callee && (isa<CUDAKernelCallExpr>(Call) || streamOf(Call)))
      Work.push_back(Call);
    else if (llvm::any_of(
                 P.index().reachableFrom(Callee && Callee->getDefinition()
                                             ? Callee->getDefinition()
                                             : Callee),
                 [](const FunctionDecl *Reached) { return mayWait(Reached); }))
      Work.push_back(nullptr);
  });
  for (const auto [Earlier, Later] :
       llvm::zip(Work, llvm::drop_begin(Work, !Work.empty())))
    for (const auto &[Own, Other] :
         {std::pair(Earlier, Later), std::pair(Later, Earlier)}) {
      const auto *Launch = dyn_cast_or_null<CUDAKernelCallExpr>(Own);
      if (!Launch || !Other ||
          !isa<CXXDefaultArgExpr>(configurationOf(Launch)[3]) ||
          !streamOf(Other) || !mayNotBlock(streamOf(Other), Holder) ||
          !mayBothRun(Earlier, Later, Holder))
        continue;
      const std::string Buffer = sharedBuffer(Launch, Other, P.context());
      if (!Buffer.empty())
        reportLaunch(P, Launch, Other, Buffer, Holder, All);
    }
}

std::vector<Finding> checkStreams(Program &P, OptionLookup /*Option*/) {
  Faults All(P.context());
  findEarlyReads(P, All);
  for (const auto &[Holder, Entry] : P.index().functions())
    if (!Entry.Damaged && runsOnHost(Holder) &&
        llvm::any_of(Entry.Launches, [](const CUDAKernelCallExpr *Launch) {
          return isa<CXXDefaultArgExpr>(configurationOf(Launch)[3]);
        }))
      findStrayLaunches(P, Holder, All);
  return All.take();
}

} // namespace cudalint
