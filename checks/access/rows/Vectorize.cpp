// vectorize: a thread that reads along its own row takes 16 bytes with each
// load. Threads do not cooperate and the arithmetic stays in its order. A test
// at run time leaves rows that are not whole cache lines to the original loop.
//
//   for (int k = 0; k < n; ++k)
//     sum += row[k];
//
//   if (n >= 32 && suitsWideLoads(&row[0], &row[n])) {
//     for (int k = 0; k < n;) {
//       const WideLoad<float> rowPart = loadWide(&row[k]);
//       for (int element = 0; element < rowPart.Count; ++element, ++k)
//         sum += rowPart.values[element];
//     }
//   } else { /* the original */ }

#include "checks/access/rows/RowRewrites.h"
#include "checks/access/rows/RowTiles.h"
#include "checks/analysis/trace/Dependence.h"
#include "checks/rewrite/edit/Placement.h"
#include "checks/rewrite/edit/Spelling.h"
#include "checks/rewrite/legality/Instantiations.h"
#include "checks/rewrite/legality/Resources.h"
#include "checks/rewrite/legality/Rounding.h"
#include "checks/rewrite/legality/Workload.h"
#include "clang/Basic/CharInfo.h"
#include "llvm/Support/FormatVariadic.h"
#include <set>

using namespace clang;
using llvm::formatv;

namespace cudalint {

static constexpr Helper WideLoads = {
    "WideLoad suitsWideLoads loadWide",
#include "checks/access/rows/WideLoads.cuh.inc"
};

static constexpr int64_t LoadBytes = 16;
/// The registers that the loads of one row keep in flight.
static constexpr int64_t RowRegisters = 12;
/// More rows would take registers that the original path does not have to pay
/// for, and more arithmetic would hide the gain.
static constexpr size_t MostRows = 2;
static constexpr int64_t MostOperations = 64;
/// Lanes that share their rows have little to gain.
static constexpr double FewestSectors = 24;
static constexpr double WorthwhileShare = 0.25;

using Statements = std::set<SourceLocation>;

/// Whether a row is only read, from memory that is surely global.
static bool isPlainlyRead(const RowLoop::Stream &Row, const TracedBody &Code) {
  const Access &First = *Row.Accesses.front();
  return !First.Address->Base->is(Op::Load) && First.Size < LoadBytes &&
         LoadBytes % First.Size == 0 &&
         First.Site->getType().isTriviallyCopyableType(
             Code.function()->getASTContext()) &&
         llvm::all_of(
             Row.Accesses,
             [&](const Access *A) {
               return !A->writes() && !A->Path->Caller && Code.copyBy(*A);
             });
}

/// Spelled out where the pointer's declaration gives it, for code older than
/// C++11.
static std::string typeOfPart(const RowTiles::Row &Row) {
  const auto *Subscript =
      dyn_cast<ArraySubscriptExpr>(Row.Stream->Accesses.front()->Site);
  const auto *Pointer =
      Subscript
          ? dyn_cast<DeclRefExpr>(Subscript->getBase()->IgnoreParenImpCasts())
          : nullptr;
  return Pointer && !Pointer->getType()->getContainedAutoType() &&
                 !Pointer->getType()->isTypedefNameType()
             ? "WideLoad<" + Row.Type + ">"
             : "auto";
}

namespace {

class Vectorizer {
public:
  Vectorizer(const Target &Wanted, const Kernel &Instance,
             const KernelTrace &Trace)
      : Wanted(Wanted), Instance(Instance), Code(Instance, Trace),
        Edits(Wanted.Unit.context()) {}

  RewriteResult run(const Statements &Chosen, Fix Draft) {
    const std::vector<RowLoop> Loops =
        findRowLoops(Wanted, Instance, Code.trace());
    std::vector<RowTiles> Plans;
    for (const RowLoop &Loop : Loops)
      if (Chosen.contains(Loop.Traced->Statement->getBeginLoc()))
        Plans.push_back(planTiles(Loop, Code, [&](const RowLoop::Stream &Row) {
          return isPlainlyRead(Row, Code);
        }));
    requireTarget(Wanted, Plans, Edits);
    size_t Rows = 0;
    for (RowTiles &Plan : Plans) {
      // The rows of a loop must advance together in every build.
      const std::string Type = Plan.Rows.front().Type;
      llvm::erase_if(Plan.Rows, [&](const RowTiles::Row &Row) {
        return Row.Type != Type;
      });
      Rows = std::max(Rows, Plan.Rows.size());
      assumeApart(Plan, Draft);
      assumeSameFusion(Code.trace(), *Plan.Loop->Traced, LoopChange::Reshaped,
                       Draft);
      rewrite(Plan);
    }
    const int64_t Registers = RowRegisters * static_cast<int64_t>(Rows);
    if (Rows > 1)
      assumeThisBuild(Wanted.Unit, Instance, Sway::Type, Draft);
    if (!hasRegistersToSpare(Wanted.Unit, Instance, Registers))
      Draft.When = Applies::OnRequest;
    takeRegisters(Wanted.Unit, Instance, Registers, Draft, Edits);
    addHelper(WideLoads, Instance.Written, Edits);
    return Edits.finish(std::move(Draft));
  }

private:
  const std::string &fresh(const std::string &Wanted) {
    std::string &Given = Names[Wanted];
    if (Given.empty())
      Given = Edits.freshName(Wanted, Instance.Written);
    return Given;
  }

  void rewrite(const RowTiles &Plan) {
    const RowLoop &Loop = *Plan.Loop;
    const ASTContext &Context = Wanted.Unit.context();
    PiecewiseLoop New{
        .Comment = "Where the rows allow it, read them 16 bytes at a time.",
        .OuterPragma = "unroll 1",
        .InnerPragma = "unroll",
        .Index = fresh("element")};
    // Short rows should pay for no more than this comparison.
    std::vector<std::string> Tests = {spellLengthTest(Loop, WarpSize, Edits)};
    llvm::StringMap<unsigned> Uses;
    for (const RowTiles::Row &Row : Plan.Rows) {
      std::string Buffer = Row.Stream->Address->Base->About->Name;
      if (!isValidAsciiIdentifier(Buffer))
        Buffer = "row";
      Buffer += StringRef(Buffer).contains('_') ? "_part" : "Part";
      const unsigned Number = ++Uses[Buffer];
      const std::string &Part =
          fresh(Buffer + (Number > 1 ? std::to_string(Number) : ""));
      Tests.push_back(formatv("suitsWideLoads({0}, {1})", Row.Address.First,
                              Row.Address.End));
      New.Before.push_back(formatv("const {0} {1} = loadWide({2});",
                                   typeOfPart(Row), Part, Row.Address.Current));
      New.Length = Part + "." + helperName("Count", Context);
      for (const Access *A : Row.Stream->Accesses)
        New.Elements.emplace_back(
            Code.copyBy(*A), formatv("{0}.{1}[{2}]", Part,
                                     helperName("values", Context), New.Index));
    }
    New.Condition = llvm::join(Tests, " && ");
    writePiecewise(New, Loop, Code, Edits);
  }

  const Target &Wanted;
  const Kernel &Instance;
  TracedBody Code;
  Editor Edits;
  llvm::StringMap<std::string> Names;
};

} // namespace

/// Whether the test at run time is likely to let a row through.
static bool mayPassTest(const RowLoop::Stream &Row, const RowLoop &Loop,
                        const Target &Wanted) {
  const Term *Count = tripCount(*Loop.Traced, Wanted.Unit.arena().T);
  if (!Count)
    return false;
  Warp Sampled(Wanted.Under.Launched, Wanted.Unit.ranges(Wanted.Subject), {});
  const auto Lengths = Sampled.evaluate(Count).Values;
  return llvm::all_of(llvm::zip(Lengths, Sampled.evaluate(Row.Address).Values),
                      [&](const auto &Lane) {
                        const int64_t Bytes =
                            compute(Op::Mul, std::get<0>(Lane),
                                    Row.Accesses.front()->Size);
                        return Bytes > 0 && Bytes % LineBytes == 0 &&
                               std::get<1>(Lane) % LoadBytes == 0;
                      });
}

/// Whether the loop only reads its rows, with little arithmetic, and each once.
/// A row that is read again comes from L1, where even the test would show.
static bool isBoundByItsRows(const RowLoop &Loop, Layouts &Types) {
  for (const cudalint::Loop *Outer = Loop.Traced->Parent; Outer;
       Outer = Outer->Parent)
    if (llvm::none_of(Outer->Variables, [&](const Term *Variable) {
          return Expander(Expander::CountIterations)(
                     Loop.Streams.front().Address)
              .mentions(Variable);
        }))
      return false;
  const Workload Body = workloadOf(Loop.Traced->Statement, Types);
  return Loop.Streams.size() <= MostRows && Body.Loops.size() == 1 &&
         Body.Operations <= MostOperations &&
         llvm::none_of(Loop.Accesses, [&](const Access *A) {
           // The compiler keeps a sum in a register, if nothing may see it.
           return A->writes() &&
                  (A->Kind == AccessKind::Atomic ||
                   changesIn(A->Address, *Loop.Traced) ||
                   llvm::any_of(Loop.Accesses, [&](const Access *Other) {
                     return Other->Address != A->Address &&
                            mayConflict(*Other, *A);
                   }));
         });
}

std::vector<RewriteResult> vectorize(const Target &Wanted) {
  Program &Unit = Wanted.Unit;
  const TracedBody Code(Wanted.Subject, Unit.trace(Wanted.Subject));
  const std::vector<RowLoop> Loops =
      findRowLoops(Wanted, Wanted.Subject, Code.trace());
  Statements Possible;
  Statements Gainful;
  bool IsRead = false;
  double Mended = 0;
  double Total = 0;
  for (const RowLoop &Loop : Loops) {
    size_t Passing = 0;
    for (const RowLoop::Stream &Row : Loop.Streams)
      if (isPlainlyRead(Row, Code)) {
        IsRead |= isTargeted(Row, Wanted);
        Passing += !Loop.WhyRefused.empty() || mayPassTest(Row, Loop, Wanted);
      }
    if (Passing > 0)
      Possible.insert(Loop.Traced->Statement->getBeginLoc());
    if (Passing == Loop.Streams.size() && Loop.WhyRefused.empty() &&
        isBoundByItsRows(Loop, Unit.arena().Types))
      Gainful.insert(Loop.Traced->Statement->getBeginLoc());
  }
  if (!IsRead)
    return {};
  if (Possible.empty())
    return {Refusal{
        .Reason =
            "the rows are not aligned, or no multiple of 128 bytes long"}};
  for (const Prediction &P : Wanted.Under.Accesses) {
    Total += P.cost();
    if (P.Subject->Inside && P.Sectors >= FewestSectors &&
        Gainful.contains(P.Subject->Inside->Statement->getBeginLoc()))
      Mended += P.cost();
  }

  const auto Rewrite = [&](const Statements &Chosen, Applies When) {
    return rewriteInstantiations(
        Wanted, Sway::Expression,
        [&](const Kernel &Instance, const KernelTrace &Trace) {
          return Vectorizer(Wanted, Instance, Trace)
              .run(Chosen,
                   {.Title = "read each row 16 bytes at a time", .When = When});
        });
  };
  if (Mended >= WorthwhileShare * Total)
    if (RewriteResult Result = Rewrite(Gainful, Applies::Always);
        std::holds_alternative<Fix>(Result))
      return {std::move(Result)};
  return {Rewrite(Possible, Applies::OnRequest)};
}

} // namespace cudalint
