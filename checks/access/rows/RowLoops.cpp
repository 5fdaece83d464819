#include "checks/access/rows/RowLoops.h"
#include "checks/analysis/ast/Jumps.h"
#include "checks/analysis/ast/Source.h"
#include "checks/rewrite/legality/Instantiations.h"
#include "checks/rewrite/legality/KernelTraits.h"
#include "checks/rewrite/legality/Mutation.h"

using namespace clang;

namespace cudalint {

/// The loop variable with each step of which an access moves by its own size.
static const Term *columnOf(const Access &A) {
  if (!isExact(A.Address))
    return nullptr;
  const Polynomial Address = Expander()(A.Address);
  for (const Term *Variable : A.Inside->Variables)
    if (const auto Step = stepOf(Variable);
        Step && (Address.coefficient(Variable) * *Step).constant() == A.Size &&
        llvm::none_of(
            Address.without(Variable).products(), [&](const auto &Entry) {
              return llvm::any_of(Entry.first, [&](const Term *Factor) {
                return changesIn(Factor, *A.Inside);
              });
            }))
      return Variable;
  return nullptr;
}

/// Whether the header does no more at first than start the counter.
static bool startsPlainly(const CountedLoop &L) {
  const Stmt *Init = L.header()->getInit();
  const auto *Declared = dyn_cast_or_null<DeclStmt>(Init);
  return !Init || (L.Start && !isa<InitListExpr>(L.Start) &&
                   (!Declared || Declared->isSingleDecl()) &&
                   isPure(L.Start, L.Counter->getASTContext()));
}

/// Whether the loop, or anything that it calls, deals with other threads.
static bool synchronizes(const Stmt *Body, const Index &Functions) {
  bool Found = false;
  forEach<CallExpr>(Body, [&](const CallExpr *Call) {
    const FunctionDecl *Callee = Call->getDirectCallee();
    if (!Callee)
      return;
    for (const FunctionDecl *Reached : Functions.reachableFrom(
             Callee->getDefinition() ? Callee->getDefinition() : Callee))
      Found |= llvm::is_contained({Intrinsic::Barrier, Intrinsic::Fence,
                                   Intrinsic::Vote, Intrinsic::Shuffle,
                                   Intrinsic::Collective},
                                  intrinsicOf(Reached));
  });
  forEach<AsmStmt>(Body, [&](const AsmStmt *) { Found = true; });
  return Found;
}

static std::string refusalIn(const RowLoop &Found, Program &Unit) {
  if (Found.Traced->Statement->getBeginLoc().isMacroID())
    return "the loop is inside a macro";
  if (!Found.header() || !Found.Bound || !Found.countsInOnes())
    return "the loop along the row is no 'for' loop that counts up by one";
  if (!startsPlainly(Found))
    return "the loop's header does not simply give the counter its start";
  const Stmt *Body = Found.Body;
  const Term *Test = Found.Traced->Condition;
  if (mayChange(Body, Found.Counter) || !Test->isComparison() ||
      changesIn((*Test)[1], *Found.Traced) || !isExact(Test) ||
      !isPure(Found.Bound, Unit.context()))
    return "the loop changes its own counter or its end";
  bool HasLabel = false;
  forEach<LabelStmt>(Body, [&](const Stmt *) { HasLabel = true; });
  if (HasLabel || !llvm::all_of(exitsFrom(Body), llvm::IsaPred<ContinueStmt>))
    return "the loop may be left early";
  bool DeclaresMore = false;
  forEach<DeclStmt>(Body, [&](const DeclStmt *S) {
    DeclaresMore |= llvm::any_of(S->decls(), [](const Decl *Declared) {
      const auto *Variable = dyn_cast<VarDecl>(Declared);
      return !Variable || !Variable->hasLocalStorage();
    });
  });
  if (DeclaresMore)
    return "the loop declares a type, or a variable that threads share";
  if (synchronizes(Body, Unit.index()))
    return "the loop synchronizes with other threads";
  if (hasPreprocessing(Found.header()->getSourceRange(), Unit.context()))
    return "the loop holds preprocessor directives";
  for (const Access *A : Found.Accesses)
    if (A->Size == 0 || A->space() == Space::Unknown ||
        A->Type.isVolatileQualified())
      return "the loop touches memory in a way that cannot be followed";
  return "";
}

std::vector<RowLoop> findRowLoops(const Target &Wanted, const Kernel &Instance,
                                  const KernelTrace &Trace) {
  Program &Unit = Wanted.Unit;
  llvm::DenseSet<SourceLocation> Wasteful;
  for (const Kernel *Any : instantiationsOf(Unit, Instance))
    for (const KernelPrediction &Under : Unit.predictions(*Any))
      for (const Prediction &P : Under.Accesses)
        if (P.State == Prediction::Predicted && P.wastes(WastefulRatio))
          Wasteful.insert(P.Subject->Site->getBeginLoc());

  llvm::MapVector<const Loop *, llvm::SetVector<const Term *>> Rows;
  for (const Access &A : Trace.Accesses)
    if (A.Inside && !A.Path->Caller && A.Size > 0 &&
        Wasteful.contains(A.Site->getBeginLoc()) && columnOf(A))
      Rows[A.Inside].insert(A.Address);

  std::vector<RowLoop> Loops;
  for (const auto &[Summary, Addresses] : Rows) {
    RowLoop &Found = Loops.emplace_back(RowLoop{countedLoopOf(*Summary)});
    for (const Access &A : Trace.Accesses)
      if (A.isInside(Summary))
        Found.Accesses.push_back(&A);
    for (const Term *Address : Addresses) {
      RowLoop::Stream &Stream =
          Found.Streams.emplace_back(RowLoop::Stream{Address});
      llvm::copy_if(Found.Accesses, std::back_inserter(Stream.Accesses),
                    [&](const Access *A) { return A->Address == Address; });
    }
    Found.WhyRefused = refusalIn(Found, Unit);
  }
  // Of two row loops, one inside the other, the inner one matters.
  for (RowLoop &Outer : Loops)
    for (const RowLoop &Inner : Loops)
      if (&Inner != &Outer && Inner.Accesses.front()->isInside(Outer.Traced) &&
          Inner.Accesses.size() < Outer.Accesses.size())
        Outer.WhyRefused = "the loop holds another loop along a row";
  return Loops;
}

bool isTargeted(const RowLoop::Stream &Row, const Target &Wanted) {
  return llvm::any_of(Row.Accesses, [&](const Access *A) {
    return llvm::any_of(Wanted.Wasteful, [&](const Prediction *P) {
      return P->Subject->Site->getSourceRange() == A->Site->getSourceRange();
    });
  });
}

bool walksTargetedRow(const Target &Wanted) {
  return llvm::any_of(
      findRowLoops(Wanted, Wanted.Subject, Wanted.Unit.trace(Wanted.Subject)),
      [&](const RowLoop &Found) {
        return llvm::any_of(Found.Streams, [&](const RowLoop::Stream &Row) {
          return isTargeted(Row, Wanted);
        });
      });
}

bool hasRepeatedUpdates(Program &Unit, const Kernel &Instance) {
  const std::vector<Access> &Accesses = Unit.trace(Instance).Accesses;
  for (const Access &A : Accesses) {
    if (A.Kind != AccessKind::Store ||
        llvm::none_of(Accesses, [&](const Access &Read) {
          return !Read.writes() && Read.Address == A.Address;
        }))
      continue;
    std::array<bool, 3> Noticed = {};
    walk({A.Address, A.Guard}, [&](const Term *Part) {
      if (Part->is(Op::ThreadIdx))
        Noticed[Part->Value] = true;
      return true;
    });
    for (const KernelPrediction &Under : Unit.predictions(Instance))
      for (const unsigned Axis : {1U, 2U})
        if (Under.Launched.Block[Axis] > 1 && !Noticed[Axis] &&
            Under.Launched.From)
          return true;
  }
  return false;
}

} // namespace cudalint
