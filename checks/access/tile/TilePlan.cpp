#include "checks/access/tile/TilePlan.h"
#include "checks/analysis/ast/Source.h"

using namespace clang;

namespace cudalint {

/// Declarations that all threads share can stay in front of the loads.
static bool isSharedDeclaration(const Stmt *S, const TracedBody &Code) {
  const auto *Declaration = dyn_cast<DeclStmt>(S);
  return Declaration && llvm::all_of(Declaration->decls(), [&](const Decl *D) {
           const auto *Variable = dyn_cast<VarDecl>(D);
           return !Variable ||
                  (Variable->getInit() && Code.isUniform(Variable->getInit()));
         });
}

/// Why the scope's accesses cannot be made at `Scope.First` and at its end.
static std::string refusalFor(TiledScope &Scope, const TracedBody &Code) {
  const ASTContext &Context = Code.function()->getASTContext();
  const SmallVector<const Stmt *> Statements = statementsIn(Scope.Block);
  const auto Range = ArrayRef(Statements).drop_front(Scope.First);
  if (!Code.isReachedByAll(Range.front()))
    return "not every thread of a block would come to a barrier in the loop";
  if (!Scope.Stores.empty() &&
      llvm::any_of(Range, [&](const Stmt *S) { return !exitsFrom(S).empty(); }))
    return "a thread that leaves early would miss the barrier before the "
           "stores";
  for (TiledAccess &Tiled :
       llvm::concat<TiledAccess>(Scope.Loads, Scope.Stores)) {
    Tiled.Steps = sliceOf(Tiled.Subject->Site, Range, Code);
    if (!Tiled.Steps.Failure.empty())
      return "another thread cannot stand in for '" +
             textOf(Tiled.Subject->Site, Context) + "': " + Tiled.Steps.Failure;
  }
  return "";
}

/// Takes the earliest place that will do, where the fewest names are hidden.
static void place(TiledScope &Scope, const TracedBody &Code, Editor &Edits) {
  std::string WhyRefused;
  for (const auto [Index, S] : llvm::enumerate(statementsIn(Scope.Block))) {
    const bool Last = llvm::any_of(
        llvm::concat<TiledAccess>(Scope.Loads, Scope.Stores),
        [&](const TiledAccess &Tiled) { return Code.holds(S, Tiled.Moved); });
    if (!Last && isSharedDeclaration(S, Code))
      continue;
    Scope.First = Index;
    const std::string Found = refusalFor(Scope, Code);
    if (Found.empty())
      return;
    if (WhyRefused.empty())
      WhyRefused = Found;
    if (Last)
      break;
  }
  Edits.refuse(WhyRefused);
}

/// A load overtakes the stores before it, and a store falls behind the accesses
/// after it. Only a thread's own count: with another's, there was a race.
static void checkOrder(Program &Unit, TiledScope &Scope, const TracedBody &Code,
                       Fix &Draft, Editor &Edits) {
  const Stmt *First = statementsIn(Scope.Block)[Scope.First];
  const auto Overtake = [&](const Access &Earlier, const Access &Later) {
    if (!mayReorder(Earlier, Later, Draft))
      Edits.refuse("'" + textOf(Later.Site, Unit.context()) +
                   "' has to follow '" + textOf(Earlier.Site, Unit.context()) +
                   "', which is in the same buffer");
  };
  Scope.FollowsWork = Scope.Block != Code.body();
  for (const Access &Other : Code.trace().Accesses) {
    const Expr *Site = TracedBody::siteOf(Other);
    if (Site && !Code.holds(Scope.Block, Site))
      continue;
    if (Site && Code.precedes(Site, First)) {
      Scope.FollowsWork |= Other.writes();
      continue;
    }
    for (const TiledAccess &Load : Scope.Loads)
      if (Other.writes() && &Other < Load.Subject)
        Overtake(Other, *Load.Subject);
    for (const TiledAccess &Store : Scope.Stores)
      if (&Other > Store.Subject && Other.space() == Space::Global)
        Overtake(*Store.Subject, Other);
  }
}

std::vector<TiledScope> planTiles(Program &Unit, const TracedBody &Code,
                                  ArrayRef<const Access *> Accesses, Fix &Draft,
                                  Editor &Edits) {
  llvm::MapVector<const Stmt *, TiledScope> Scopes;
  for (const Access *A : Accesses) {
    const std::string Name = "'" + textOf(A->Site, Unit.context()) + "'";
    if (A->Path->Caller) {
      Edits.refuse(Name + " is in another function");
      return {};
    }
    const Expr *Moved = Code.copyBy(*A);
    if (!Moved || Code.takesAddressOf(A->Site) ||
        llvm::any_of(Code.trace().Accesses, [&](const Access &Other) {
          return &Other != A && TracedBody::siteOf(Other) == A->Site;
        })) {
      Edits.refuse(Name + " is not a plain load or store");
      return {};
    }
    const Stmt *Block = Code.body();
    if (const Stmt *Around = Code.loopAround(Moved)) {
      const auto *For = dyn_cast<ForStmt>(Around);
      const auto *While = dyn_cast<WhileStmt>(Around);
      if (For || While)
        Block = For ? For->getBody() : While->getBody();
      if (Block == Code.body() || !Code.holds(Block, Moved)) {
        Edits.refuse(Name + " is in a loop, but not in the body of a 'for' or "
                            "a 'while'");
        return {};
      }
    }
    TiledScope &Scope = Scopes[Block];
    Scope.Block = Block;
    (A->writes() ? Scope.Stores : Scope.Loads).push_back({A, Moved});
  }

  std::vector<TiledScope> Planned;
  for (TiledScope &Scope : llvm::make_second_range(Scopes)) {
    place(Scope, Code, Edits);
    checkOrder(Unit, Scope, Code, Draft, Edits);
    Planned.push_back(std::move(Scope));
  }
  return Planned;
}

} // namespace cudalint
