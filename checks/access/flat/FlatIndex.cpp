#include "checks/access/flat/FlatIndex.h"
#include "checks/analysis/ast/Source.h"
#include "checks/analysis/trace/CountedLoop.h"
#include "checks/analysis/trace/Dependence.h"
#include "checks/rewrite/legality/KernelTraits.h"
#include "checks/rewrite/legality/Mutation.h"
#include "checks/rewrite/steps/Guards.h"
#include "checks/rewrite/steps/Positions.h"

using namespace clang;

namespace cudalint {

/// Whether a value numbers the grid's threads from zero without a gap. Gives
/// their count if so.
static std::optional<Polynomial> readStart(const Term *Start, FlatIndex &Flat,
                                           Terms &T) {
  const Polynomial Value = Expander()(Start);
  const Polynomial Width = Value.coefficient(T.builtin(Op::BlockIdx, 0));
  const Polynomial Row = Width * Polynomial(T.builtin(Op::GridDim, 0));
  const Polynomial Rest = Value - Polynomial(T.builtin(Op::ThreadIdx, 0)) -
                          Width * Polynomial(T.builtin(Op::BlockIdx, 0));
  Flat.SpansRows = Rest == Row * Polynomial(T.builtin(Op::BlockIdx, 1));
  if (Width == Polynomial() || (Width.inputs() & FromIndex) ||
      (!Flat.SpansRows && Rest != Polynomial()))
    return std::nullopt;
  if (Width != Polynomial(T.builtin(Op::BlockDim, 0)))
    Flat.Width = Width;
  return Flat.SpansRows ? Row * Polynomial(T.builtin(Op::GridDim, 1)) : Row;
}

static std::optional<FlatIndex> asLoop(const Stmt *S, const TracedBody &Code,
                                       Terms &T) {
  for (const Access &A : Code.trace().Accesses)
    for (const Loop *Around = A.Inside; Around; Around = Around->Parent) {
      if (Around->Statement != S)
        continue;
      const CountedLoop Counted = countedLoopOf(*Around);
      if (!Counted.header() || !Counted.Bound || !Counted.Start ||
          !Code.holds(S, Code.declarationOf(Counted.Counter)))
        return std::nullopt;
      FlatIndex Flat{.Variable = Counted.Counter,
                     .Value = withoutWidening((*Around->Condition)[0]),
                     .Repeated = Around,
                     .Statements = statementsIn(Counted.Body)};
      if (!Flat.Value->is(Op::Recurrence))
        return std::nullopt;
      const auto Threads = readStart((*Flat.Value)[0], Flat, T);
      return Threads && stepOf(Flat.Value) == Threads ? std::optional(Flat)
                                                      : std::nullopt;
    }
  return std::nullopt;
}

static std::optional<FlatIndex>
asDeclaration(ArrayRef<const Stmt *> From, const TracedBody &Code, Terms &T) {
  const auto *Declaration = dyn_cast<DeclStmt>(From.front());
  const auto *Variable = Declaration && Declaration->isSingleDecl()
                             ? dyn_cast<VarDecl>(Declaration->getSingleDecl())
                             : nullptr;
  if (!Variable || !Variable->getInit() ||
      !Variable->getType()->isIntegerType())
    return std::nullopt;
  FlatIndex Flat{.Variable = Variable,
                 .Value = Code.valueOf(Variable->getInit()),
                 .Statements = llvm::to_vector(From.drop_front())};
  return Flat.Value && readStart(Flat.Value, Flat, T) ? std::optional(Flat)
                                                      : std::nullopt;
}

/// From a limit that all accesses have, on the index or its slowest digit.
static void countItems(FlatIndex &Flat, ArrayRef<Access> All) {
  const Term *Guard =
      Flat.Repeated ? Flat.Repeated->Condition : All.back().Guard;
  const auto CommonLimit = [&](const Term *Value) {
    const Polynomial Index = Expander()(Value);
    for (const Polynomial &Limit : limitsOf(Index, Guard))
      if (Flat.Repeated || llvm::all_of(All, [&](const Access &A) {
            return !A.Address->has(FromThread) ||
                   llvm::is_contained(limitsOf(Index, A.Guard), Limit);
          }))
        return Limit;
    return Polynomial();
  };
  Flat.Total = CommonLimit(Flat.Value);
  Flat.IsGuarded = Flat.Total != Polynomial();
  walk(Guard, [&](const Term *Part) {
    if (const auto Slowest = digitOf(Part, Flat.Value);
        Flat.Total == Polynomial() && Slowest && !Slowest->Extent)
      Flat.Total = CommonLimit(Part) * Slowest->Divisor;
    return true;
  });
}

std::optional<FlatIndex> findFlatIndex(Program &Unit, const TracedBody &Code) {
  Terms &T = Unit.arena().T;
  const SmallVector<const Stmt *> Body = statementsIn(Code.body());
  // A loop's counter goes before the variable that it starts from.
  for (size_t At = Body.size(); At-- > 0;) {
    std::optional<FlatIndex> Flat =
        isa<ForStmt>(Body[At])
            ? asLoop(Body[At], Code, T)
            : asDeclaration(ArrayRef(Body).drop_front(At), Code, T);
    if (!Flat || Flat->Statements.empty())
      continue;
    for (const Access &A : Code.trace().Accesses)
      for (const Digit &Found : digitsIn(A.Address, Flat->Value))
        if (!Found.isWhole() && !llvm::is_contained(Flat->Digits, Found))
          Flat->Digits.push_back(Found);
    if (Flat->Digits.empty())
      continue;
    countItems(*Flat, Code.trace().Accesses);
    return Flat;
  }
  return std::nullopt;
}

namespace {

/// What tells one thread from another, other than the index.
class Identity {
public:
  Identity(const FlatIndex &Flat, KernelTraits Traits, const Index &Functions)
      : Flat(Flat), Traits(std::move(Traits)), Functions(Functions) {}

  bool showsIn(const Stmt *S) {
    bool Shows = llvm::any_of(referencesIn(S), [&](const DeclRefExpr *Name) {
      return Variables.contains(Name->getDecl());
    });
    forEach<CallExpr>(S, [&](const CallExpr *Call) {
      if (const auto Read = builtinReadBy(Call->getDirectCallee()))
        Shows |= Read->Variable <= Op::BlockIdx &&
                 (Read->Axis == 0 || Flat.SpansRows);
    });
    for (const FunctionDecl *Reached : functionsCalledIn(S, Functions))
      Shows |= Traits.IndexReaders[Op::ThreadIdx].contains(Reached) ||
               Traits.IndexReaders[Op::BlockIdx].contains(Reached);
    return Shows;
  }

  llvm::DenseSet<const Decl *> Variables;

private:
  const FlatIndex &Flat;
  KernelTraits Traits;
  const Index &Functions;
};

} // namespace

/// One thread's iterations go to several, so they must not depend on each
/// other.
static std::string refusalInLoop(const FlatIndex &Flat, const TracedBody &Code,
                                 Fix &Draft) {
  const Stmt *Body = countedLoopOf(*Flat.Repeated).Body;
  if (!llvm::all_of(exitsFrom(Body), llvm::IsaPred<ContinueStmt>))
    return "the loop may be left early";
  for (const VarDecl *Variable : variablesUsedBy(Body, Code.function()))
    if (!Code.holds(Body, Code.declarationOf(Variable)) &&
        mayChange(Body, Variable))
      return "the loop carries '" + Variable->getNameAsString() +
             "' from one item to the next";
  for (const Access &A : Code.trace().Accesses)
    if (A.Kind == AccessKind::Store &&
        !isDense(A.Address, A.Size, Flat.Value, Flat.Total))
      Draft.Assumes.add(Assumption::NoOverlap,
                        "assumes that no two items store to one element of '" +
                            A.Address->Base->About->Name + "'");
  for (const Access &A : Code.trace().Accesses)
    for (const Access &B : Code.trace().Accesses) {
      if (A.Kind == AccessKind::Atomic && B.Kind == AccessKind::Atomic)
        continue;
      if (conflictBetween(A, B) == Conflict::SameAddress
              ? !A.isInside(Flat.Repeated) || !B.isInside(Flat.Repeated) ||
                    !identify(digitsIn(A.Address, Flat.Value), Flat.Total)
              : !mayReorder(A, B, Draft))
        return "several items may use one element of '" +
               A.Address->Base->About->Name + "'";
    }
  return "";
}

std::string refusalToDeal(const FlatIndex &Flat, Program &Unit,
                          const Kernel &Subject, const TracedBody &Code,
                          Fix &Draft) {
  Identity Own(Flat, traitsOf(Unit, Subject), Unit.index());
  const auto Shows = [&](const Stmt *S) { return Own.showsIn(S); };
  for (const Stmt *S : Code.body()->body()) {
    if (Code.holds(S, Code.declarationOf(Flat.Variable)))
      break;
    if (!Shows(S))
      continue;
    const auto *Declaration = dyn_cast<DeclStmt>(S);
    if (!Declaration || S->children().empty() ||
        !llvm::all_of(S->children(), [&](const Stmt *Init) {
          return isPure(cast<Expr>(Init), Unit.context());
        }))
      return "threads do work of their own before they come to their items";
    for (const Decl *Declared : Declaration->decls())
      if (const auto *Variable = dyn_cast<VarDecl>(Declared);
          Variable && Variable->getInit() && Shows(Variable->getInit()))
        Own.Variables.insert(Variable);
  }
  if (llvm::any_of(Flat.Statements, Shows))
    return "the work on an item also depends on which thread does it";
  return Flat.Repeated ? refusalInLoop(Flat, Code, Draft) : "";
}

} // namespace cudalint
