#include "checks/access/rows/WideTests.h"
#include "checks/analysis/ast/Source.h"
#include "checks/analysis/trace/Dependence.h"
#include "checks/rewrite/edit/Spelling.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;
using llvm::formatv;

namespace cudalint {

/// Whether the rows of all threads start alike within 16 bytes, given that the
/// loop's trips are a multiple of `Length`.
static bool isAlignedAlike(const RowTiles::Row &Row, const Polynomial &Trips,
                           int64_t Length) {
  const Polynomial Address =
      Expander(Expander::CountIterations)(Row.Stream->Address);
  Polynomial Own;
  for (const auto &[Factors, Coefficient] : Address.products()) {
    Polynomial Product(Coefficient);
    bool Differs = false;
    for (const Term *Factor : Factors) {
      Product = Product * Polynomial(Factor);
      Differs |= Factor->has(FromThread) &&
                 Factor->Owner != Row.Stream->Accesses[0]->Inside;
    }
    if (Differs && Coefficient % WidestInstruction != 0)
      Own = Own + Product;
  }
  const auto Rows = Own.dividedBy(Trips);
  return Own == Polynomial() ||
         (Rows && (*Rows * Polynomial(Length)).dividedBy(WidestInstruction));
}

/// Rows that the loop stores must lie apart from its other rows.
static void testOverlap(const RowTiles &Plan, std::vector<std::string> &Tests,
                        Fix &Draft) {
  const auto RowOf = [&](const Access *A) {
    return llvm::find_if(Plan.Rows, [&](const RowTiles::Row &Row) {
      return Row.Stream->Address == A->Address;
    });
  };
  for (const RowTiles::Row &Row : Plan.Rows)
    for (const Access *Moved : Row.Stream->Accesses)
      for (const Access *Other : Plan.Loop->Accesses) {
        const auto Second = RowOf(Other);
        if (Second == Plan.Rows.end()) {
          mayReorder(*Moved, *Other, Draft);
          continue;
        }
        const char *Cast = Row.Type == Second->Type ? "" : "(const void *)";
        const std::string Test = formatv(
            "({4}{1} <= {4}{2} || {4}{3} <= {4}{0})", Row.Address.First,
            Row.Address.End, Second->Address.First, Second->Address.End, Cast);
        if (&Row < &*Second &&
            conflictBetween(*Moved, *Other) == Conflict::IfAliased &&
            !llvm::is_contained(Tests, Test))
          Tests.push_back(Test);
      }
}

/// Whether a type has that size in every build.
static bool isFixedType(const RowTiles::Row &Row, const ASTContext &Context) {
  const QualType Type = Row.Stream->Accesses.front()->Site->getType();
  return Row.Type == textOf(Type.getCanonicalType(), Context) &&
         Type->isBuiltinType();
}

std::string spellWideTests(const RowTiles &Plan, int64_t Length,
                           const TracedBody &Code, Fix &Draft, Editor &Edits) {
  const RowLoop &Loop = *Plan.Loop;
  // Short rows should pay for no more than the first comparison.
  std::vector<std::string> Tests;
  const auto *End = dyn_cast<IntegerLiteral>(Loop.Bound->IgnoreParenImpCasts());
  const std::string Count = spellTripCount(Loop, Edits);
  if (!End || Count != llvm::toString(End->getValue(), 10, false) ||
      End->getValue().isZero() || End->getValue().urem(Length) != 0)
    Tests = {spellLengthTest(Loop, Length, Edits),
             formatv("{0} % {1} == 0", Count, Length)};
  if (Loop.Limit)
    Tests.push_back(spellLimitTest(Loop, Code, Edits));

  const Term *Test = Loop.Traced->Condition;
  Expander Expand(Expander::CountIterations);
  Polynomial Trips =
      Expand((*Test)[1]) - Expand((*Test)[0]) + Polynomial(Loop.Inclusive);
  for (const Term *Variable : Loop.Traced->Variables)
    Trips = Trips.without(Variable);
  // A warp that took both paths would take longer than before.
  bool LanesAgree = isKernel(Code.function()) && !(Trips.inputs() & FromThread);
  for (const RowTiles::Row &Row : Plan.Rows) {
    if (const std::string Fits =
            formatv("sizeof({0}) * {1} % 16 == 0", Row.Type, Length);
        Length % WidestInstruction != 0 && !isFixedType(Row, Edits.context()) &&
        !llvm::is_contained(Tests, Fits))
      Tests.push_back(Fits);
    // A tensor's last stride, or a macro, may not be one.
    if (!movesAlongRow(*Row.Stream->Accesses.front()))
      Tests.push_back(formatv("{0} + {1} == {2}", Row.Address.First, Count,
                              Row.Address.End));
    else if (Row.Address.MayWrap)
      Tests.push_back(formatv("{0} < {1}", Row.Address.First, Row.Address.End));
    Tests.push_back(formatv("(size_t){0} % 16 == 0", Row.Address.First));
    LanesAgree &= isAlignedAlike(Row, Trips, Length);
  }
  testOverlap(Plan, Tests, Draft);

  // About a line's worth of tests goes on each.
  constexpr size_t Room = 64;
  const std::string Break = Edits.newline(Loop.header()->getBeginLoc()).str() +
                            Edits.indentation(Loop.header()->getBeginLoc()) +
                            "    ";
  std::string Text;
  size_t Used = 0;
  for (const std::string &Each : Tests) {
    if (!Text.empty() && Used + Each.size() > Room) {
      Text += " &&" + Break;
      Used = 0;
    } else if (!Text.empty()) {
      Text += " && ";
    }
    Text += Each;
    Used += Each.size() + 4;
  }
  return LanesAgree ? Text : "__all_sync(__activemask(), " + Text + ")";
}

} // namespace cudalint
