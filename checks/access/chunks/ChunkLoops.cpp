#include "checks/access/chunks/ChunkLoops.h"
#include "checks/analysis/ast/Source.h"
#include "checks/analysis/trace/Dependence.h"
#include "checks/rewrite/legality/Mutation.h"
#include "checks/rewrite/legality/Rounding.h"

using namespace clang;

namespace cudalint {

std::optional<ChunkWalk> chunkWalkOf(const Access &A, Terms &T) {
  if (A.space() != Space::Global || A.Size == 0 || !isExact(A.Address))
    return std::nullopt;
  const Polynomial Address = Expander(Expander::CountIterations)(A.Address);
  for (const Loop *Around = A.Inside; Around; Around = Around->Parent) {
    Polynomial Step;
    for (const Term *Variable : Around->Variables)
      Step = Step + Address.coefficient(Variable);
    const auto Length =
        Address.coefficient(T.builtin(Op::ThreadIdx, 0)).dividedBy(A.Size);
    if (Step.constant() == A.Size && Length &&
        Length->constant().value_or(2) > 1 &&
        !(Length->inputs() & (FromThread | FromLoop)))
      return ChunkWalk{Around, *Length};
  }
  return std::nullopt;
}

/// Whether a value may be below zero, which an unsigned test takes for huge: it
/// subtracts, or adds an offset that is chosen at run time.
static bool mayWrapAround(const Term *Value) {
  return llvm::any_of(
      Expander(Expander::CountIterations)(Value).products(),
      [](const auto &Entry) {
        const auto &[Factors, Weight] = Entry;
        return Weight < 0 ||
               llvm::any_of(
                   Factors,
                   [](const Term *Factor) {
                     return Factor->MayWrap && !Factor->is(Op::Recurrence);
                   }) ||
               (!Factors.empty() &&
                llvm::none_of(
                    Factors,
                    [](const Term *Factor) {
                      return Factor->has(FromIndex | FromShape) &&
                             !Factor->is(Op::Load);
                    }));
      });
}

namespace {

class ChunkChecker {
public:
  ChunkChecker(Program &Unit, const TracedBody &Code, const Polynomial &Length,
               Fix &Draft, Editor &Edits)
      : Unit(Unit), Code(Code), Length(Length), Draft(Draft), Edits(Edits) {}

  std::vector<ChunkLoop> find() {
    llvm::SetVector<const Loop *> Walked;
    for (const Access &A : Code.trace().Accesses)
      if (const auto Walk = chunkWalkOf(A, Unit.arena().T);
          Walk && Walk->Length == Length)
        Walked.insert(Walk->Along);
    for (const Loop *Traced : Walked) {
      ChunkLoop &Found = Loops.emplace_back(ChunkLoop{countedLoopOf(*Traced)});
      if (!findCount(Found))
        return {};
      checkEnd(Found);
      checkVariables(Found);
      assumeSameFusion(Code.trace(), *Traced, LoopChange::Widened, Draft);
      if (Walked.size() > 1 && !exitsFrom(Found.Traced->Statement).empty())
        Edits.refuse("one of several loops returns from the kernel");
      for (const Loop *Outer = Traced->Parent; Outer; Outer = Outer->Parent)
        if (Walked.contains(Outer))
          Edits.refuse("one loop over a chunk is inside another");
    }
    for (const Access &A : Code.trace().Accesses)
      if (A.writes() && !Edits.refused())
        checkWrite(A);
    return std::move(Loops);
  }

private:
  std::string quoted(const Expr *E) const {
    return "'" + textOf(E, Unit.context()) + "'";
  }

  bool findCount(ChunkLoop &L) {
    if (!Code.holds(Code.body(), L.Traced->Statement)) {
      Edits.refuse("the loop is in another function");
      return false;
    }
    for (const Term *Variable : L.Traced->Variables)
      if (stepOf(Variable) == Polynomial(1))
        L.Count = Variable;
    if (!L.Count || !L.countsInOnes()) {
      Edits.refuse("the loop does not count up in ones with an 'int' or wider");
      return false;
    }
    return true;
  }

  /// Whether a test, once it has failed, fails in all later iterations.
  bool keepsFailing(const Term *Test, bool Negated, ChunkLoop &L) {
    if (!isExact(Test))
      return false;
    if (!changesIn(Test, *L.Traced))
      return true;
    if (Test->is(Op::Not))
      return keepsFailing((*Test)[0], !Negated, L);
    if (Test->is(Negated ? Op::LogicalOr : Op::LogicalAnd))
      return keepsFailing((*Test)[0], Negated, L) &&
             keepsFailing((*Test)[1], Negated, L);
    if (!Test->isComparison() || Test->is(Op::Equal))
      return false;
    Expander Expand;
    const Polynomial Room =
        Expand((*Test)[!Negated]) - Expand((*Test)[Negated]);
    const int64_t Slope = Room.coefficient(L.Count).constant().value_or(0);
    if (Slope >= 0 ||
        changesIn(Room.without(L.Count).toTerm(Unit.arena().T), *L.Traced))
      return false;
    if (Test->is(Op::LessUnsigned) || Test->is(Op::LessEqualUnsigned))
      for (const Term *Side : Test->operands())
        if (changesIn(Side, *L.Traced) && mayWrapAround(Side))
          return false;
    const bool Strict =
        (Test->is(Op::Less) || Test->is(Op::LessUnsigned)) != Negated;
    L.Bounded |= Slope == -1 &&
                 isAtMostLength(Room.without(L.Count) - Expand((*L.Count)[0]) +
                                Polynomial(Strict ? 0 : 1));
    return true;
  }

  bool isAtMostLength(const Polynomial &Trips) const {
    if (const auto Excess = (Trips - Length).constant())
      return *Excess <= 0;
    for (const auto &[Factors, Weight] : Trips.products())
      if (Factors.size() == 1 && Weight == 1 && Factors[0]->is(Op::Min))
        return llvm::any_of(Factors[0]->operands(), [&](const Term *Either) {
          return isAtMostLength(Trips - Polynomial(Factors[0]) +
                                Expander()(Either));
        });
    return false;
  }

  /// An iteration must be able to tell by itself whether it would have run.
  void checkEnd(ChunkLoop &L) {
    if (!keepsFailing(L.Traced->Condition, false, L) ||
        !isPure(L.Condition, Unit.context()))
      Edits.refuse(
          "the loop's condition is not an upper limit for its counter");
    for (const Stmt *Exit : exitsFrom(L.Body)) {
      if (isa<ContinueStmt>(Exit) && L.header())
        continue;
      const Stmt *Branch = Code.parent(Exit);
      if (isa<CompoundStmt>(Branch) && statementsIn(Branch).size() == 1)
        Branch = Code.parent(Branch);
      const auto *If = dyn_cast<IfStmt>(Branch);
      const Term *Test = If ? Code.valueOf(If->getCond()) : nullptr;
      const bool Bounded = L.Bounded;
      if (!Test || isa<ContinueStmt>(Exit) ||
          !Code.holds(If->getThen(), Exit) ||
          !llvm::is_contained(statementsIn(L.Body), If) ||
          Code.loopAround(Exit) != L.Traced->Statement ||
          !keepsFailing(Test, true, L) || !comesFirst(If, L))
        Edits.refuse("the loop can end early other than at an upper limit");
      L.Bounded = Bounded;
    }
  }

  /// Whether nothing but other limits and arithmetic is before a statement.
  bool comesFirst(const IfStmt *Limit, const ChunkLoop &L) const {
    return llvm::none_of(Code.trace().Accesses,
                         [&](const Access &A) {
                           const Expr *Site = TracedBody::siteOf(A);
                           return Code.holds(L.Body, Site) &&
                                  Code.precedes(Site, Limit);
                         }) &&
           llvm::none_of(exitsFrom(L.Body), [&](const Stmt *Exit) {
             return isa<ContinueStmt>(Exit) && Code.precedes(Exit, Limit);
           });
  }

  void checkVariables(const ChunkLoop &L) {
    const auto Changes = [&](const VarDecl *Variable) {
      return mayChange(L.Condition, Variable) ||
             (Variable != L.Counter && mayChange(L.Increment, Variable)) ||
             llvm::any_of(statementsIn(L.Body), [&](const Stmt *S) {
               return S != L.Increment && mayChange(S, Variable);
             });
    };
    for (const DeclRefExpr *Reference : referencesIn(L.Traced->Statement)) {
      const auto *Variable = cast<VarDecl>(Reference->getDecl());
      if (Variable->hasLocalStorage() &&
          !Code.holds(L.Body, Code.declarationOf(Variable)) &&
          (Changes(Variable) || Code.mayLeadToLocals(Reference)))
        Edits.refuse(quoted(Reference) +
                     " may carry a value from one iteration to the next");
    }
    for (const Term *Value : llvm::make_second_range(Code.trace().Values))
      if (Value && Value->has(FromLoop))
        walk(Value, [&](const Term *Part) {
          if (Part->is(Op::ExitValue) && (*Part)[0] == L.Count)
            Edits.refuse("the counter is used after the loop");
          return Part->has(FromLoop);
        });
  }

  const ChunkLoop *loopOf(const Access &A) const {
    for (const Loop *Around = A.Inside; Around; Around = Around->Parent)
      for (const ChunkLoop &L : Loops)
        if (L.Traced == Around)
          return &L;
    return nullptr;
  }

  /// Whether a step is a whole number of chunks of `Stride` bytes an element.
  bool isWholeChunks(const Polynomial &Step, int64_t Stride) const {
    if (Length.products().size() != 1)
      return false;
    const auto &[Factors, Weight] = *Length.products().begin();
    Polynomial Quotient = Step;
    for (const Term *Factor : Factors)
      Quotient = Quotient.coefficient(Factor);
    const auto Chunks = Quotient.dividedBy(Weight * Stride);
    return Chunks && *Chunks * Length * Polynomial(Stride) == Step;
  }

  /// Empty unless outer loops bring an element back only to the same iteration.
  std::optional<AffineAccess> walkOf(const Access &A) const {
    const ChunkLoop *L = loopOf(A);
    std::optional<AffineAccess> Walk = L ? affineIn(A, L->Count) : std::nullopt;
    if (!Walk)
      return std::nullopt;
    Polynomial Rest = Walk->Start;
    for (const Loop *Outer = L->Traced->Parent; Outer; Outer = Outer->Parent)
      for (const Term *Variable : Outer->Variables)
        if (L->Bounded &&
            isWholeChunks(Rest.coefficient(Variable), Walk->Stride))
          Rest = Rest.without(Variable);
    return Rest.inputs() & (FromLoop | FromUnknown) ? std::nullopt : Walk;
  }

  /// Threads that have no race are independent already, so only the accesses of
  /// one thread are compared.
  void checkWrite(const Access &Write) {
    if (!loopOf(Write))
      return Edits.refuse(quoted(Write.Site) + " is written outside the loop");
    for (const Access &Other : Code.trace().Accesses) {
      if (Other.space() != Space::Global || (Write.Kind == AccessKind::Atomic &&
                                             Other.Kind == AccessKind::Atomic))
        continue;
      if (mayReorder(Write, Other, Draft))
        continue;
      const auto First = walkOf(Write), Second = walkOf(Other);
      if (!First || !Second || mayConflictAcrossIterations(*First, *Second))
        Edits.refuse("one iteration may touch what another writes to " +
                     quoted(Write.Site));
    }
  }

  Program &Unit;
  const TracedBody &Code;
  const Polynomial &Length;
  Fix &Draft;
  Editor &Edits;
  std::vector<ChunkLoop> Loops;
};

} // namespace

std::vector<ChunkLoop> findChunkLoops(Program &Unit, const TracedBody &Code,
                                      const Polynomial &Length, Fix &Draft,
                                      Editor &Edits) {
  return ChunkChecker(Unit, Code, Length, Draft, Edits).find();
}

} // namespace cudalint
