// interleave: for threads that each loop over a contiguous chunk. The block
// keeps its iterations and deals them out anew. A thread works out whose chunk
// its next item is in and runs that thread's code for the one iteration, so
// guards, ends and remainders mean what they meant.
//
//   for (int i = 0; i < CHUNK; ++i)
//     a[threadIdx.x * CHUNK + i] += 1;
//
//   for (item = threadIdx.x; item < blockDim.x * CHUNK; item += blockDim.x) {
//     owner = item / CHUNK, i = item % CHUNK;
//     a[owner * CHUNK + i] += 1;
//   }

#include "checks/access/chunks/Interleave.h"
#include "checks/access/chunks/CyclicDistribution.h"
#include "checks/analysis/ast/Source.h"
#include "checks/rewrite/edit/Spelling.h"
#include "checks/rewrite/edit/Statements.h"
#include "checks/rewrite/legality/IndexUses.h"
#include "checks/rewrite/legality/Instantiations.h"
#include "checks/rewrite/legality/KernelTraits.h"
#include "checks/rewrite/legality/Mutation.h"
#include "checks/rewrite/legality/Resources.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;
using llvm::formatv;

namespace cudalint {

/// Up to this length, a block's items can be counted in 32 bits.
static constexpr int64_t LongestShortChunk = 1 << 20;
/// For the item and its owner.
static constexpr int64_t TurnRegisters = 6;

namespace {

class Interleaver {
public:
  Interleaver(Program &Unit, const Kernel &Subject, const KernelTrace &Trace,
              Polynomial Length)
      : Unit(Unit), Subject(Subject), Length(std::move(Length)),
        Code(Subject, Trace), Edits(Unit.context()),
        Look(Style::of(Subject.Function)), Item(fresh("item")),
        Owner(fresh("owner")) {}

  RewriteResult write(Fix Draft) {
    Edits.requireOwnText(Subject.Function);
    std::vector<ChunkLoop> Loops =
        findChunkLoops(Unit, Code, Length, Draft, Edits);
    if (Loops.empty())
      Edits.refuse("no loop walks through a chunk");
    for (const IndexUse &Use : findIndexUses(Subject.Function, Edits))
      if (Use.Read.Variable == Op::ThreadIdx && Use.Read.Axis == 0)
        Reads.push_back(Edits.spanOf(Use.Range));
    if (!Edits.refused())
      findRepeatedPart(Loops);
    if (Edits.refused())
      return Edits.finish(std::move(Draft));

    std::vector<std::string> Header = declareLength();
    for (ChunkLoop &L : Loops) {
      // A length of our own spelling may overflow where the kernel's does not.
      L.Bounded &= IsCopied;
      if (!runsOnce(L, Code) && (*L.Count)[0]->has(FromIndex) &&
          Unit.arena().Types.sizeOf(L.Counter->getType()) < 8)
        Draft.Assumes.add(Assumption::Launch,
                          "assumes that '" + L.Counter->getNameAsString() +
                              "' can go a chunk past its end without overflow");
    }
    takeRegisters(Unit, Subject, TurnRegisters, Draft, Edits);
    for (const Span Read : Reads)
      Edits.overwrite(Read, Owner);
    for (const Stmt *S : Repeated)
      for (const Stmt *Return : exitsFrom(S))
        replaceReturn(Return, Loops);
    for (const ChunkLoop &L : Loops)
      distributeCyclically(L, Item, Size, Code, Edits);
    repeat(std::move(Header));
    return Edits.finish(std::move(Draft));
  }

private:
  std::string fresh(StringRef Wanted) {
    return Edits.freshName(Wanted, Subject.Written);
  }

  bool readsThread(const Stmt *S) {
    const Span Whole = Edits.spanOf(S);
    return llvm::any_of(Reads, [&](Span Read) { return Whole.contains(Read); });
  }

  bool isRepeated(const Stmt *Part) const {
    return llvm::any_of(Repeated,
                        [&](const Stmt *S) { return Code.holds(S, Part); });
  }

  /// From the first statement that differs between threads, or that declares
  /// something that the rest changes, to the end.
  void findRepeatedPart(ArrayRef<ChunkLoop> Loops) {
    const SmallVector<const Stmt *> All = statementsIn(Code.body());
    const auto *First = llvm::find_if(All, [&](const Stmt *S) {
      return readsThread(S) || Code.holds(S, Loops.front().Traced->Statement);
    });
    for (const auto *Next = All.end(); Next != First;) {
      const Stmt *S = *--Next;
      for (const DeclRefExpr *Reference : referencesIn(S)) {
        const auto *Variable = cast<VarDecl>(Reference->getDecl());
        if (Code.mayLeadToLocals(Reference))
          First = All.begin();
        if (!Variable->hasLocalStorage() || !mayChange(S, Variable))
          continue;
        if (isa<ParmVarDecl>(Variable))
          Edits.refuse("the kernel changes its parameter '" +
                       Variable->getNameAsString() + "'");
        First = std::min(First, llvm::find(All, Code.declarationOf(Variable)));
      }
    }
    Repeated.assign(First, All.end());
    Previous = First == All.begin() ? nullptr : First[-1];
  }

  /// Collects the declarations that have to move up for `E` to be known before
  /// the repeated part. False if there is one that cannot.
  bool hoist(const Expr *E, llvm::SetVector<const Stmt *> &Hoisted) {
    if (readsThread(E) || !Code.isRepeatable(E))
      return false;
    return llvm::all_of(referencesIn(E), [&](const DeclRefExpr *Reference) {
      const DeclStmt *Declaration =
          Code.declarationOf(cast<VarDecl>(Reference->getDecl()));
      if (!isRepeated(Declaration) || Hoisted.contains(Declaration))
        return true;
      Hoisted.insert(Declaration);
      return llvm::is_contained(Repeated, Declaration) &&
             llvm::all_of(Declaration->decls(), [&](const Decl *Declared) {
               const auto *Variable = dyn_cast<VarDecl>(Declared);
               return Variable && Variable->getInit() &&
                      !mayChange(Code.body(), Variable) &&
                      hoist(Variable->getInit(), Hoisted);
             });
    });
  }

  /// Sets `Size` to the chunk's length as the kernel writes it, and gives the
  /// lines that must come first.
  std::vector<std::string> declareLength() {
    const Expr *Written = nullptr;
    llvm::SetVector<const Stmt *> Hoisted;
    const auto Consider = [&](const Expr *E) {
      const Term *Value = Code.valueOf(E);
      if (Written || !Value || !E->getType()->isIntegerType() ||
          E->getBeginLoc().isInvalid() || Expander()(Value) != Length)
        return;
      Editor Trial(Unit.context());
      Trial.text(E);
      Hoisted.clear();
      if (!Trial.refused() && hoist(E, Hoisted))
        Written = E;
    };
    forEach<BinaryOperator>(Code.body(), [&](const BinaryOperator *Product) {
      if (Product->getOpcode() == BO_Mul) {
        Consider(Product->getRHS());
        Consider(Product->getLHS());
      }
    });
    forEach<Expr>(Code.body(), [&](const Expr *E) {
      if (E->isPRValue())
        Consider(E);
    });
    IsCopied = Written != nullptr;
    const std::optional<int64_t> Constant = Length.constant();
    // Any other trace has a macro's value in place of its name.
    const bool KeepsNames =
        &Code.trace() == &rigorousTrace(Unit, Subject, Rigour::AnyBuild);

    std::vector<std::string> Lines;
    if (Written) {
      Size = asOperand(Written, Edits);
      for (const Stmt *S : Repeated)
        if (Hoisted.contains(S)) {
          const Span Declaration = Edits.spanOf(S);
          const Span Line = {Declaration.Begin,
                             Edits.endOfLine(Declaration.End)};
          Lines.push_back(Edits.revised(Line));
          Edits.remove(Line);
        }
    } else if (const auto Spelled = Length.spelling();
               Spelled && KeepsNames && !(Length.inputs() & FromMemory)) {
      Size = Constant ? *Spelled : "(" + *Spelled + ")";
    } else {
      Edits.refuse(
          "the chunk's length cannot be written before the thread's own "
          "code begins");
    }
    Lines.insert(Lines.end(),
                 {"// The block's threads take turns through their chunks, so "
                  "that neighbouring",
                  "// threads touch neighbouring elements."});
    // Any length above zero deals each iteration out exactly once.
    if (!Constant || *Constant > LongestShortChunk) {
      const std::string Name = fresh("span");
      Lines.push_back(
          formatv("const size_t {0} = {1} > 0 ? {1} : 1;", Name, Size));
      Size = Name;
      ItemType = "size_t";
    }
    return Lines;
  }

  /// A thread that has finished with one item goes on to its next.
  void replaceReturn(const Stmt *Return, ArrayRef<ChunkLoop> Loops) {
    const Stmt *Around = Code.loopAround(Return);
    if (cast<ReturnStmt>(Return)->getRetValue() ||
        (Around && (Around != Loops.front().Traced->Statement ||
                    Code.loopAround(Around))))
      Edits.refuse("the kernel returns from within another loop");
    const bool StaysALoop = Around && !runsOnce(Loops.front(), Code);
    Edits.overwrite(Edits.spanOf(Return), StaysALoop ? "break" : "continue");
  }

  void repeat(std::vector<std::string> Lines) {
    Lines.push_back(
        formatv("for ({0} {1} = threadIdx.x; {1} < blockDim.x * {2}; "
                "{1} += blockDim.x) {{",
                ItemType, Item, Size));
    Lines.push_back(formatv("{0}const unsigned {1} = {2} / {3};", Look.Step,
                            Owner, Item, Size));
    enclose(Code.function(), Previous, Repeated.back(), Lines, Edits);
  }

  Program &Unit;
  const Kernel &Subject;
  Polynomial Length;
  TracedBody Code;
  Editor Edits;
  Style Look;
  std::string Item, Owner, Size;
  StringRef ItemType = "unsigned";
  /// `Size` is an expression of the kernel.
  bool IsCopied = false;
  /// Where the kernel reads `threadIdx.x`.
  std::vector<Span> Reads;
  /// The statements that run for each item, and the one before them.
  std::vector<const Stmt *> Repeated;
  const Stmt *Previous = nullptr;
};

} // namespace

/// Why the new order would spoil an access that is fine as it is.
static std::string refusalFor(const Prediction &P, const ChunkWalk &Walk,
                              const Target &Wanted) {
  const Access &A = *P.Subject;
  if (P.State != Prediction::Predicted || P.wastes(WastefulRatio) ||
      !changesIn(A.Address, *Walk.Along))
    return "";
  const Polynomial Address = Expander(Expander::CountIterations)(A.Address);
  for (const Term *Counter : Walk.Along->Variables)
    if (std::abs(Address.coefficient(Counter).constant().value_or(INT_MAX)) >
            A.Size ||
        changesIn(Address.without(Counter).toTerm(Wanted.Unit.arena().T),
                  *Walk.Along))
      return "'" + textOf(A.Site, Wanted.Unit.context()) +
             "' might become wasteful";
  return "";
}

std::vector<RewriteResult> interleave(const Target &Wanted) {
  Program &Unit = Wanted.Unit;
  Terms &T = Unit.arena().T;
  const Access &First = *Wanted.Wasteful.front()->Subject;
  const std::optional<ChunkWalk> Walk = chunkWalkOf(First, T);
  if (!Walk || First.Size > Wanted.Wasteful.front()->Moves.Width)
    return {};
  Fix Draft{.Title = "let the block's threads take turns through their chunks"};
  if (std::string WhyRefused = refusalToTrade(Wanted); !WhyRefused.empty())
    return {Refusal{.Reason = std::move(WhyRefused)}};
  assumeOfTraits(traitsOf(Unit, Wanted.Subject), Draft);

  RewriteResult Result = rewriteInstantiations(
      Wanted, Sway::Expression,
      [&](const Kernel &Instance, const KernelTrace &Trace) -> RewriteResult {
        for (const Access &A : Trace.Accesses)
          if (A.Site->getSourceRange() == First.Site->getSourceRange())
            if (const auto Own = chunkWalkOf(A, T))
              return Interleaver(Unit, Instance, Trace, Own->Length)
                  .write(Draft);
        return Refusal{.Reason = "no loop walks through a chunk"};
      });
  if (std::holds_alternative<Fix>(Result))
    for (const Prediction &P : Wanted.Under.Accesses)
      if (std::string WhyRefused = refusalFor(P, *Walk, Wanted);
          !WhyRefused.empty())
        return {Refusal{.Reason = std::move(WhyRefused)}};
  return {std::move(Result)};
}

} // namespace cudalint
