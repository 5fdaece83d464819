// cuda-sync-race and cuda-sync-barrier, and the fix that adds a barrier.

#include "checks/analysis/ast/Source.h"
#include "checks/rewrite/edit/Editor.h"
#include "checks/rewrite/edit/Statements.h"
#include "checks/rewrite/legality/TracedBody.h"
#include "checks/sync/Hazards.h"
#include "checks/sync/Sync.h"

using namespace clang;

namespace cudalint {

/// The statement of the kernel before which a barrier parts the two accesses.
static const Stmt *findGap(const Race &Found, const TracedBody &Code) {
  const Expr *First = TracedBody::siteOf(*Found.First);
  const Expr *Second = TracedBody::siteOf(*Found.Second);
  const Stmt *Gap = nullptr;
  for (const Stmt *S = Second; S && S != Code.body(); S = Code.parent(S)) {
    if (Code.holds(S, First))
      break;
    if (isa<CompoundStmt>(Code.parent(S)) && Code.isReachedByAll(S))
      Gap = S;
  }
  // A step of a reduction races with the next.
  if (const Stmt *Around = Gap ? nullptr : Code.loopAround(Second);
      Around && Found.First >= Found.Second)
    for (const Stmt *S = Second; S != Around; S = Code.parent(S))
      if (Code.parent(Code.parent(S)) == Around &&
          isa<CompoundStmt>(Code.parent(S)) && Code.isReachedByAll(S))
        Gap = S;
  return Gap;
}

static RewriteResult addBarrier(Program &P, const Race &Found) {
  const TracedBody Code(*Found.Subject, P.trace(*Found.Subject));
  Editor Edits(P.context());
  const Stmt *Gap = findGap(Found, Code);
  if (!Gap || Found.Subject->isCallable())
    Edits.refuse("no statement between the two is reached by all threads");
  else if (const SourceLocation Start = Edits.statement(Gap).Begin;
           !Edits.refused())
    Edits.insertAt(Start, "__syncthreads();" + Edits.newline(Start).str() +
                              Edits.indentation(Start));
  return Edits.finish(
      correction(AddBarrier, "add a barrier",
                 "makes the block's threads wait for each other"));
}

std::vector<Finding> checkRaces(Program &P, OptionLookup /*Option*/) {
  Faults All(P.context());
  // One missing barrier makes many pairs race.
  llvm::DenseSet<
      std::pair<const FunctionDecl *, std::pair<const Term *, size_t>>>
      Causes;
  for (const Race &Found : P.memo<Hazards>().Races) {
    const KernelTrace &Trace = P.trace(*Found.Subject);
    const size_t Position = Found.Second - Trace.Accesses.data();
    const size_t Barriers =
        llvm::count_if(Trace.Barriers, [&](const Barrier &B) {
          return B.Position <= Position && B.Joins != Barrier::Warp;
        });
    // In a function that both call, the fault lies with the caller.
    const bool InCaller = Found.First->Path != Found.Second->Path;
    const Expr *Site =
        InCaller ? TracedBody::siteOf(*Found.Second) : Found.Second->Site;
    if (!Causes
             .insert({Found.Subject->Written,
                      {Found.Second->Address->Base, Barriers}})
             .second)
      continue;
    Finding *New =
        All.add(Site,
                (Found.IsAtOnce ? "race in one statement: "
                 : Found.IsWithinWarp
                     ? "race within a warp, with no __syncwarp() between: "
                     : "race with no barrier between: ") +
                    Found.Witness,
                Found.Subject);
    if (!New)
      continue;
    if (Site != Found.Second->Site)
      New->Notes.push_back(
          All.noteAt(Found.Second->Site, "the access is made here"));
    if (Found.IsAtOnce)
      continue;
    New->Notes.push_back(All.noteAt(
        Found.First->Site, Found.First->Site == Found.Second->Site && !InCaller
                               ? "the other access is made here too"
                               : "the other access is made here"));
    New->offer([&P, &Found] { return addBarrier(P, Found); });
  }
  return All.take();
}

std::vector<Finding> checkBarriers(Program &P, OptionLookup /*Option*/) {
  Faults All(P.context());
  for (const Divergence &Found : P.memo<Hazards>().Divergences)
    All.add(Found.Missed->Site,
            "not all threads reach this barrier: " + Found.Witness,
            Found.Subject);
  return All.take();
}

} // namespace cudalint
