#include "checks/access/rows/RowLoops.h"
#include "checks/analysis/ast/Jumps.h"
#include "checks/analysis/ast/Source.h"
#include "checks/rewrite/legality/Instantiations.h"
#include "checks/rewrite/legality/KernelTraits.h"
#include "checks/rewrite/legality/Mutation.h"

using namespace clang;

namespace cudalint {

/// What an address gains in each iteration of its loop, if that is fixed.
static std::optional<Polynomial> strideOf(const Access &A) {
  if (!A.Inside || !isExact(A.Address))
    return std::nullopt;
  const Polynomial Address = Expander()(A.Address);
  for (const Term *Variable : A.Inside->Variables)
    if (const auto Step = stepOf(Variable);
        Step && Address.mentions(Variable) &&
        llvm::none_of(Address.products(), [&](const auto &Entry) {
          return llvm::count(Entry.first, Variable) > 1 ||
                 llvm::any_of(Entry.first, [&](const Term *Factor) {
                   return Factor != Variable && changesIn(Factor, *A.Inside);
                 });
        }))
      return Address.coefficient(Variable) * *Step;
  return std::nullopt;
}

bool movesAlongRow(const Access &A) {
  return A.Size > 0 && strideOf(A) == Polynomial(A.Size);
}

bool RowLoop::alwaysMakes(const Access &A) const {
  const Term *Guard = A.Guard;
  if (Guard->is(Op::LogicalAnd) && (*Guard)[1] == LimitValue)
    Guard = (*Guard)[0];
  return A.Inside == Traced &&
         (Guard == Traced->Condition ||
          (Guard->is(Op::LogicalAnd) && (*Guard)[1] == Traced->Condition));
}

const Cursor *RowLoop::cursorAt(const Expr *Site) const {
  const auto Found = llvm::find_if(Cursors, [&](const Cursor &Each) {
    return llvm::is_contained(Each.Sites, Site);
  });
  return Found == Cursors.end() ? nullptr : &*Found;
}

static void findLimit(RowLoop &Found, const TracedBody &Code) {
  const auto *If = dyn_cast<IfStmt>(statementsIn(Found.Body).back());
  if (!If || If->getElse() || If->hasInitStorage() || If->hasVarStorage() ||
      !isa<BinaryOperator>(If->getCond()->IgnoreParenImpCasts()) ||
      !llvm::all_of(Found.Accesses, [&](const Access *A) {
        return Code.holds(If->getThen(), TracedBody::siteOf(*A));
      }))
    return;
  const Term *Test = Code.valueOf(If->getCond());
  if (!Test || !Test->isComparison() || Test->is(Op::Equal) || !isExact(Test) ||
      changesIn((*Test)[1], *Found.Traced) ||
      !movesAlongRow(
          {.Address = (*Test)[0], .Inside = Found.Traced, .Size = 1}))
    return;
  Found.Limit = If->getCond();
  Found.LimitValue = Test;
}

/// Whether the header does no more at first than start the counter.
static bool startsPlainly(const CountedLoop &L) {
  const Stmt *Init = L.header()->getInit();
  const auto *Declared = dyn_cast_or_null<DeclStmt>(Init);
  return !Init || (L.Start && !isa<InitListExpr>(L.Start) &&
                   (!Declared || Declared->isSingleDecl()) &&
                   isPure(L.Start, L.Counter->getASTContext()));
}

static std::string refusalIn(const RowLoop &Found, Program &Unit) {
  if (Found.Traced->Statement->getBeginLoc().isMacroID())
    return "the loop is inside a macro";
  if (!Found.header() || !Found.Bound || !Found.countsInOnes())
    return "the loop along the row is no 'for' loop that counts up by one";
  if (!llvm::all_of(Found.Others, [&](const Expr *Other) {
        return llvm::any_of(Found.Cursors, [&](const Cursor &Each) {
          return Each.Increment == Other;
        });
      }))
    return "the loop's header changes more than its counter and row pointers";
  if (!Found.Counter->hasLocalStorage() || !startsPlainly(Found))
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
  if (const std::string Why = refusalOfDiscarded(
          Found.header()->getSourceRange(),
          writtenForm(cast<FunctionDecl>(Found.Counter->getDeclContext())));
      !Why.empty())
    return "the loop " + Why;
  if (hasPreprocessing(Found.header()->getSourceRange(), Unit.context()))
    return "the loop holds preprocessor directives";
  for (const Access *A : Found.Accesses)
    if (A->Size == 0 || A->space() == Space::Unknown ||
        A->Type.isVolatileQualified() ||
        A->Site->getType().isVolatileQualified())
      return "the loop touches memory in a way that cannot be followed";
  return "";
}

std::vector<RowLoop> findRowLoops(const Target &Wanted, const Kernel &Instance,
                                  const KernelTrace &Trace, RowKind Kind) {
  Program &Unit = Wanted.Unit;
  const TracedBody Code(Instance, Trace);
  llvm::DenseSet<SourceLocation> Wasteful;
  for (const Kernel *Any : samplesOf(Unit, Wanted.Subject))
    for (const KernelPrediction &Under : Unit.predictions(*Any))
      for (const Prediction &P : Under.Accesses)
        if (P.State == Prediction::Predicted && P.wastes(WastefulRatio) &&
            (Kind == RowKind::Contiguous || movesAlongRow(*P.Subject)))
          Wasteful.insert(P.Subject->Site->getBeginLoc());

  llvm::MapVector<const Loop *, llvm::SetVector<const Term *>> Rows;
  for (const Access &A : Trace.Accesses)
    if (A.Inside && !A.Path->Caller && A.Size > 0 &&
        Wasteful.contains(A.Site->getBeginLoc()) &&
        (Kind == RowKind::Contiguous ? movesAlongRow(A)
                                     : strideOf(A).has_value()))
      Rows[A.Inside].insert(A.Address);

  std::vector<RowLoop> Loops;
  for (const auto &[Summary, Addresses] : Rows) {
    RowLoop &Found = Loops.emplace_back(
        RowLoop{countedLoopOf(*Summary, /*WithOthers=*/true)});
    for (const Access &A : Trace.Accesses)
      if (A.isInside(Summary))
        Found.Accesses.push_back(&A);
    for (const Term *Address : Addresses) {
      RowLoop::Stream &Stream =
          Found.Streams.emplace_back(RowLoop::Stream{Address});
      llvm::copy_if(Found.Accesses, std::back_inserter(Stream.Accesses),
                    [&](const Access *A) { return A->Address == Address; });
    }
    if (Found.Counter)
      Found.Cursors = findCursors(Found, Code);
    Found.WhyRefused = refusalIn(Found, Unit);
    if (Kind == RowKind::Limited && Found.WhyRefused.empty())
      findLimit(Found, Code);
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
