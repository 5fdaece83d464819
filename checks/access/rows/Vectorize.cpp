// vectorize, for loops: a thread that walks along its own row moves 16 bytes
// with each instruction. Threads do not cooperate and the arithmetic stays in
// its order. A test at run time leaves other rows to the original loop.
//
//   for (int k = 0; k < n; ++k)
//     sum += row[k];
//
//   if (n > 0 && n % 4 == 0 && (size_t)&row[0] % 16 == 0) {
//     struct __align__(16) Piece { float values[4]; };
//     for (int k = 0; k < n;) {
//       const Piece rowPart = *(const Piece *)&row[k];
//       for (int element = 0; element < 4; ++element, ++k)
//         sum += rowPart.values[element];
//     }
//   } else { /* the original */ }

#include "checks/access/rows/RowRewrites.h"
#include "checks/access/rows/RowTiles.h"
#include "checks/access/rows/WideTests.h"
#include "checks/analysis/ast/Source.h"
#include "checks/analysis/trace/Dependence.h"
#include "checks/rewrite/legality/Instantiations.h"
#include "checks/rewrite/legality/Resources.h"
#include "checks/rewrite/legality/Rounding.h"
#include "checks/rewrite/legality/Workload.h"
#include "checks/rewrite/steps/Profit.h"
#include "clang/Basic/CharInfo.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;
using llvm::formatv;

namespace cudalint {

/// The registers that the loads of one row keep in flight.
static constexpr int64_t RowRegisters = 12;
/// More rows would take registers that the original path does not have to pay
/// for.
static constexpr size_t MostRows = 3;
/// A piece has so many elements at least.
static constexpr int64_t ShortestPiece = 4;

using Statements = std::set<SourceLocation>;

/// Whether a row's elements are only copied or updated, and fill 16 bytes.
static bool isPlain(const RowLoop::Stream &Row, const RowLoop &Loop,
                    const TracedBody &Code) {
  const Access &First = *Row.Accesses.front();
  const auto Writes = std::mem_fn(&Access::writes);
  // A piece is stored whole, so each of its elements must be meant to change.
  if (llvm::any_of(Row.Accesses, Writes) &&
      llvm::none_of(Row.Accesses, [&](const Access *A) {
        return A->writes() && Loop.alwaysMakes(*A);
      }))
    return false;
  return First.Size < WidestInstruction &&
         WidestInstruction % First.Size == 0 &&
         First.Site->getType().isTriviallyCopyableType(
             Code.function()->getASTContext()) &&
         llvm::all_of(
             Row.Accesses,
             [&](const Access *A) {
               return !A->Path->Caller &&
                      (Code.copyBy(*A) ||
                       isa_and_nonnull<CompoundAssignOperator, MemberExpr>(
                           Code.parent(A->Site)));
             });
}

/// Whether the declaration of a row's pointer names the elements' type.
static bool namesItsElements(const RowTiles::Row &Row) {
  bool Names = true;
  for (const DeclRefExpr *Name :
       referencesIn(Row.Stream->Accesses.front()->Site))
    if (const QualType Type = Name->getDecl()->getType(); Type->isPointerType())
      Names &= !Type->getContainedAutoType() && !Type->isTypedefNameType();
  return Names && !isa<CallExpr>(Row.Stream->Accesses.front()->Site);
}

namespace {

class Vectorizer {
public:
  Vectorizer(const Target &Wanted, const Kernel &Instance,
             const KernelTrace &Trace, int64_t Length)
      : Wanted(Wanted), Instance(Instance), Code(Instance, Trace),
        Edits(Wanted.Unit.context()), Length(Length) {}

  RewriteResult run(const Statements &Chosen, Fix Draft) {
    const std::vector<RowLoop> Loops =
        findRowLoops(Wanted, Instance, Code.trace(), RowKind::Limited);
    std::vector<RowTiles> Plans;
    for (const RowLoop &Loop : Loops)
      if (Chosen.contains(Loop.Traced->Statement->getBeginLoc()))
        Plans.push_back(planTiles(Loop, Code, [&](const RowLoop::Stream &Row) {
          return isPlain(Row, Loop, Code);
        }));
    requireTarget(Wanted, Plans, Edits);
    size_t Rows = 0;
    for (const RowTiles &Plan : Plans) {
      Rows = std::max(Rows, Plan.Rows.size());
      assumeSameFusion(Code.trace(), *Plan.Loop->Traced, LoopChange::Reshaped,
                       Draft);
      rewrite(Plan, Draft);
    }
    const int64_t Registers = RowRegisters * static_cast<int64_t>(Rows);
    if (!isKernel(Instance.Function)) {
      Draft.Assumes.add(Assumption::Resources,
                        "assumes that the kernels that call '" + Instance.Name +
                            "' have registers to spare");
      return Edits.finish(std::move(Draft));
    }
    if (!hasRegistersToSpare(Wanted.Unit, Instance, Registers))
      Draft.When = Applies::OnRequest;
    takeRegisters(Wanted.Unit, Instance, Registers, Draft, Edits);
    return Edits.finish(std::move(Draft));
  }

private:
  /// Loops share their names. Within one, each use gets another.
  std::string fresh(std::string Wanted, llvm::StringMap<unsigned> &Uses) {
    if (const unsigned Number = ++Uses[Wanted]; Number > 1)
      Wanted += std::to_string(Number);
    std::string &Given = Names[Wanted];
    if (Given.empty())
      Given = Edits.freshName(Wanted, Instance.Written);
    return Given;
  }

  void rewrite(const RowTiles &Plan, Fix &Draft) {
    llvm::StringMap<unsigned> Uses;
    PiecewiseLoop New{
        .Comment = "Where the rows allow it, move them 16 bytes at a time.",
        .Condition = spellWideTests(Plan, Length, Code, Draft, Edits),
        // One long piece hides too little latency, and the original path would
        // pay for the registers of more.
        .OuterPragma = Length > ShortestPiece ? "unroll 2" : "",
        .InnerPragma = "unroll",
        .Index = fresh("element", Uses),
        .Length = std::to_string(Length)};
    const std::string Values = fresh("values", Uses);
    llvm::StringMap<std::string> Pieces;
    for (const RowTiles::Row &Row : Plan.Rows) {
      std::string &Piece = Pieces[Row.Type];
      if (Piece.empty()) {
        Piece = fresh("Piece", Uses);
        New.Declarations.push_back(
            formatv("struct __align__(16) {0} {{ {1} {2}[{3}]; };", Piece,
                    Row.Type, Values, Length));
      }
      if (!namesItsElements(Row) && isKernel(Instance.Function))
        assumeThisBuild(Wanted.Unit, Instance, Sway::Type, Draft);
      std::string Buffer = Row.Stream->Address->Base->About->Name;
      if (!isValidAsciiIdentifier(Buffer))
        Buffer = "row";
      const bool IsSnake = StringRef(Buffer).contains('_');
      const std::string Part =
          fresh(Buffer + (IsSnake ? "_part" : "Part"), Uses);
      if (Row.Stored) {
        const std::string Place =
            fresh(Buffer + (IsSnake ? "_at" : "At"), Uses);
        New.Before.push_back(formatv("{0} *const {1} = ({0} *){2};", Piece,
                                     Place, Row.Address.Current));
        New.Before.push_back(formatv("{0} {1}{2};", Piece, Part,
                                     Row.Loaded ? " = *" + Place : ""));
        New.After.push_back(formatv("*{0} = {1};", Place, Part));
      } else {
        New.Before.push_back(formatv("const {0} {1} = *(const {0} *){2};",
                                     Piece, Part, Row.Address.Current));
      }
      for (const Access *A : Row.Stream->Accesses)
        New.Elements.emplace_back(
            Code.copyBy(*A) ? Code.copyBy(*A) : A->Site,
            formatv("{0}.{1}[{2}]", Part, Values, New.Index));
    }
    writePiecewise(New, *Plan.Loop, Code, Edits);
  }

  const Target &Wanted;
  const Kernel &Instance;
  TracedBody Code;
  Editor Edits;
  int64_t Length;
  llvm::StringMap<std::string> Names;
};

} // namespace

/// Whether the test at run time is likely to let a row through.
static bool mayPassTest(const RowLoop::Stream &Row, const RowLoop &Loop,
                        int64_t Length, const Target &Wanted) {
  const Term *Count = tripCount(*Loop.Traced, Wanted.Unit.arena().T);
  if (!Count)
    return false;
  Warp Sampled(Wanted.Under.Launched, Wanted.Unit.ranges(Wanted.Subject), {});
  const auto Counts = Sampled.evaluate(Count).Values;
  return llvm::all_of(llvm::zip(Counts, Sampled.evaluate(Row.Address).Values),
                      [&](const auto &Lane) {
                        const auto [Own, Address] = Lane;
                        return Own > 0 && Own % Length == 0 &&
                               Address % WidestInstruction == 0;
                      });
}

/// Whether the loop goes through each row once, and waits for nothing else. A
/// row that is read again comes from L1, where even the test would show.
static bool isFullyModelled(const RowLoop &Loop, Layouts &Types) {
  for (const cudalint::Loop *Outer = Loop.Traced->Parent; Outer;
       Outer = Outer->Parent)
    if (llvm::none_of(Outer->Variables, [&](const Term *Variable) {
          return Expander(Expander::CountIterations)(
                     Loop.Streams.front().Address)
              .mentions(Variable);
        }))
      return false;
  const auto IsRow = [&](const Access *A) {
    return llvm::any_of(Loop.Streams, [&](const RowLoop::Stream &Row) {
      return Row.Address == A->Address;
    });
  };
  return Loop.Streams.size() <= MostRows &&
         workloadOf(Loop.Traced->Statement, Types).Loops.size() == 1 &&
         llvm::none_of(Loop.Accesses, [&](const Access *A) {
           // The compiler keeps a sum in a register, if nothing may see it.
           return A->writes() && !IsRow(A) &&
                  (A->Kind == AccessKind::Atomic ||
                   changesIn(A->Address, *Loop.Traced) ||
                   llvm::any_of(Loop.Accesses, [&](const Access *Other) {
                     return Other->Address != A->Address &&
                            mayConflict(*Other, *A);
                   }));
         });
}

/// The elements that make 16 bytes in every instantiation.
static int64_t pieceLength(const Target &Wanted) {
  int64_t Length = ShortestPiece;
  for (const Kernel *Instance : samplesOf(Wanted.Unit, Wanted.Subject))
    for (const KernelPrediction &Under : Wanted.Unit.predictions(*Instance))
      for (const Prediction &P : Under.Accesses)
        if (P.State == Prediction::Predicted && P.wastes(WastefulRatio) &&
            P.Subject->Inside)
          Length = std::max(Length, WidestInstruction / P.Subject->Size);
  return Length;
}

/// The loop is in a function that the kernel calls.
static std::vector<RewriteResult> vectorizeCallee(const Target &Wanted,
                                                  Fix Draft) {
  const Access &First = *Wanted.Wasteful.front()->Subject;
  const FunctionDecl *Callee = First.Path->Function;
  if (!First.Inside || !holds(Callee->getBody(), First.Inside->Statement) ||
      !movesAlongRow(First))
    return {};
  Draft.When = Applies::OnRequest;
  return {rewriteCallee(
      Wanted, Callee, [&](const Kernel &Instance, const KernelTrace &Trace) {
        return Vectorizer(Wanted, Instance, Trace, pieceLength(Wanted))
            .run({First.Inside->Statement->getBeginLoc()}, Draft);
      })};
}

std::vector<RewriteResult> vectorize(const Target &Wanted) {
  Program &Unit = Wanted.Unit;
  Fix Draft{.Title = "move each row 16 bytes at a time"};
  if (Wanted.Wasteful.front()->Subject->Path->Caller)
    return vectorizeCallee(Wanted, std::move(Draft));
  const TracedBody Code(Wanted.Subject, Unit.trace(Wanted.Subject));
  const int64_t Shortest = pieceLength(Wanted);
  Statements Possible;
  Statements Gainful;
  bool IsMeant = false;
  // Rows of doubles gain little until they move in whole cache lines.
  bool AllowsLonger = true;
  for (const RowLoop &Loop :
       findRowLoops(Wanted, Wanted.Subject, Code.trace(), RowKind::Limited)) {
    size_t Passing = 0;
    for (const RowLoop::Stream &Row : Loop.Streams)
      if (isPlain(Row, Loop, Code)) {
        IsMeant |= isTargeted(Row, Wanted);
        AllowsLonger &= mayPassTest(Row, Loop, 4 * Shortest, Wanted) &&
                        Row.Accesses[0]->Size > 4;
        Passing += !Loop.WhyRefused.empty() ||
                   mayPassTest(Row, Loop, Shortest, Wanted);
      }
    if (Passing > 0)
      Possible.insert(Loop.Traced->Statement->getBeginLoc());
    if (Passing == Loop.Streams.size() && Loop.WhyRefused.empty() &&
        isFullyModelled(Loop, Unit.arena().Types))
      Gainful.insert(Loop.Traced->Statement->getBeginLoc());
  }
  if (!IsMeant)
    return {};
  if (Possible.empty())
    return {Refusal{.Reason = "the rows are not aligned, or not a multiple of "
                              "16 bytes long"}};

  const auto Rewrite = [&](const Statements &Chosen, int64_t Length) {
    Fix Own = Draft;
    if (Length > Shortest)
      Own.Title += formatv(", in pieces of {0} elements", Length);
    return rewriteInstantiations(
        Wanted, Sway::Expression,
        [&](const Kernel &Instance, const KernelTrace &Trace) {
          return Vectorizer(Wanted, Instance, Trace, Length).run(Chosen, Own);
        });
  };
  const auto Offer = [&](const Statements &Chosen) {
    const std::array<int64_t, 2> Lengths = {4 * Shortest, Shortest};
    return variantsOf(Wanted,
                      ArrayRef<int64_t>(Lengths).take_back(1 + AllowsLonger),
                      [&](int64_t Length) { return Rewrite(Chosen, Length); });
  };
  Draft.When = appliesAt(gainIfWidened(
      Wanted,
      [&](const Prediction &P) {
        // Lanes that share their rows have little to gain.
        return P.Subject->Inside && P.wastes(WastefulRatio) &&
               P.Pattern.Stride != 0 &&
               Gainful.contains(P.Subject->Inside->Statement->getBeginLoc());
      },
      WidestInstruction));
  if (Draft.When == Applies::Always)
    if (auto Results = Offer(Gainful);
        std::holds_alternative<Fix>(Results.front()))
      return Results;
  Draft.When = Applies::OnRequest;
  return Offer(Possible);
}

} // namespace cudalint
