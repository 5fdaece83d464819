// reorder-index: a flat index is taken apart so that the coordinate which is
// fast in memory changes from one thread to the next. The items stay the same,
// and other threads take them.
//
//   int r = i % rows, c = i / rows;
//
//   int r = i / cols, c = i % cols;
//
// Where the coordinates are worked out in some other way, or a grid may leave
// items out, the index itself is permuted, under a test at run time.

#include "checks/access/flat/ReorderIndex.h"
#include "checks/access/flat/FlatIndex.h"
#include "checks/analysis/trace/CountedLoop.h"
#include "checks/rewrite/edit/Spelling.h"
#include "checks/rewrite/edit/Style.h"
#include "checks/rewrite/legality/Instantiations.h"
#include "checks/rewrite/legality/KernelTraits.h"
#include "checks/rewrite/legality/Mutation.h"
#include "checks/rewrite/legality/Resources.h"
#include "checks/rewrite/steps/Guards.h"
#include "checks/rewrite/steps/Profit.h"
#include "checks/rewrite/steps/ValueText.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;
using llvm::formatv;

namespace cudalint {

/// With fewer values in either coordinate, the old order wastes too little to
/// pay for more divisions.
static constexpr int64_t LeastExtent = 8;
static constexpr int64_t DivisionRegisters = 4;

namespace {

class Reorderer {
public:
  Reorderer(Program &Unit, const Kernel &Instance, const KernelTrace &Trace,
            Fix Draft)
      : Unit(Unit), Instance(Instance), Code(Instance, Trace),
        Edits(Unit.context()), Draft(std::move(Draft)) {}

  /// Makes the digit at a position in `FlatIndex::Digits` the fastest.
  RewriteResult run(size_t Position, bool Permutes) {
    Edits.requireOwnText(Instance.Function);
    std::optional<FlatIndex> Found = findFlatIndex(Unit, Code);
    if (!Found || Position >= Found->Digits.size())
      return Refusal{.Reason = "the index is not taken apart by '/' and '%'"};
    Flat = std::move(*Found);
    Fast = Flat.Digits[Position];
    if (Flat.Total == Polynomial())
      return Refusal{.Reason = "no guard tells how many items there are"};
    if (std::string Why = refusalToDeal(Flat, Unit, Instance, Code, Draft);
        !Why.empty())
      return Refusal{.Reason = std::move(Why)};
    if (Permutes)
      permute();
    else
      exchange();
    return Edits.finish(std::move(Draft));
  }

private:
  std::string spell(const Polynomial &Value, const Stmt *Before) {
    const std::string Text =
        spellOperand(Value, {Instance.Function, Code.trace(), Before});
    // A product of sums comes out as a formula that nobody would know again.
    if (Text.empty() || Value.products().size() > 2)
      Edits.refuse("an extent has no name where the index is taken apart");
    return Text;
  }

  /// Whether a mention of the index only compares it with the number of items.
  bool isGuard(const Expr *Mention) const {
    const Stmt *Around = Code.parent(Mention);
    while (isa<ImplicitCastExpr, ParenExpr>(Around))
      Around = Code.parent(Around);
    const auto *Test = dyn_cast<BinaryOperator>(Around);
    const Term *Value =
        Test && Test->isRelationalOp() ? Code.valueOf(Test) : nullptr;
    const Polynomial Index = Expander()(Flat.Value);
    return Value && (llvm::is_contained(limitsOf(Index, Value), Total) ||
                     llvm::is_contained(
                         limitsOf(Index, Unit.arena().T.negate(Value)), Total));
  }

  /// Gives each coordinate's variable its new formula.
  void exchange() {
    const auto Rest = Total.dividedBy(Fast.Divisor);
    const std::optional<Polynomial> Extent = Fast.Extent ? Fast.Extent : Rest;
    if (!Flat.IsGuarded || !Rest || !Rest->dividedBy(*Extent))
      return Edits.refuse(
          "the number of items is not a product of the extents");
    SmallVector<const Expr *> Formulas;
    for (const Stmt *S : Flat.Statements)
      forEach<DeclStmt>(S, [&](const DeclStmt *Declaration) {
        // An extent of another type would give the variable that type.
        if (const auto *First = dyn_cast<VarDecl>(*Declaration->decl_begin());
            First && First->getType()->getContainedAutoType())
          return;
        for (const Stmt *Init : Declaration->children())
          if (const Term *Value = Code.valueOf(cast<Expr>(Init)))
            if (const auto Own = digitOf(Value, Flat.Value);
                Own && isPure(cast<Expr>(Init), Unit.context())) {
              Formulas.push_back(cast<Expr>(Init));
              restate(Formulas.back(), *Own, *Extent, Declaration);
            }
      });
    for (const Stmt *S : Flat.Statements)
      for (const DeclRefExpr *Mention : referencesIn(S))
        if (Mention->getDecl() == Flat.Variable && !isGuard(Mention) &&
            llvm::none_of(Formulas, [&](const Expr *Formula) {
              return Code.holds(Formula, Mention);
            }))
          Edits.refuse("the index is used other than for its coordinates");
    if (Flat.Width)
      Draft.Assumes.add(Assumption::Launch,
                        "assumes that blocks are as wide as the index says");
    if (!Flat.Repeated)
      Draft.Assumes.add(Assumption::Launch,
                        "assumes that each launch has a thread for every item");
  }

  void restate(const Expr *Formula, const Digit &Own, const Polynomial &Extent,
               const Stmt *Declaration) {
    const StringRef Index = Flat.Variable->getName();
    const std::string By = spell(Extent, Declaration);
    std::string Text = formatv("{0} % {1}", Index, By);
    if (Own.Divisor.dividedBy(Fast.Divisor * Extent))
      return;
    if (Own != Fast) {
      if (!Own.Extent || !Fast.Divisor.dividedBy(Own.Divisor * *Own.Extent))
        return Edits.refuse("a variable holds several coordinates");
      Text = formatv("{0} / {1}", Index, By);
      if (Own.Divisor.constant() != 1)
        Text += " / " + spell(Own.Divisor, Declaration);
      if (Own.Divisor * *Own.Extent * Extent != Total)
        Text += " % " + spell(*Own.Extent, Declaration);
    }
    Edits.replace(Formula->getSourceRange(), Text);
  }

  /// The variable gets another name, and its own goes to the item that the
  /// thread takes in the new order.
  void permute() {
    const FunctionDecl *Written = Instance.Written;
    const Stmt *First = Flat.Statements.front();
    const std::string Rank = Edits.freshName("rank", Written);
    const std::string Items = spell(Total, First);
    const std::string Slow = spell(Fast.Divisor, First);
    const auto Rest = Total.dividedBy(Fast.Divisor);
    const std::string By = Fast.Extent ? spell(*Fast.Extent, First)
                           : Rest ? spell(*Rest, First)
                                  : formatv("({0} / {1})", Items, Slow).str();
    std::vector<std::string> Tests;
    for (const std::string &Extent : {Slow, By})
      if (!llvm::all_of(Extent, llvm::isDigit))
        Tests.push_back(formatv("{0} >= {1}", Extent, LeastExtent));
    std::string Item = formatv("{0} % {1} * {2} + {0} / {1}", Rank, By, Slow);
    std::string Group = Slow;
    if (Fast.Extent && Fast.Divisor * *Fast.Extent != Total) {
      Group = spell(Fast.Divisor * *Fast.Extent, First);
      Item += formatv(" % {1} + {0} / {2} * {2}", Rank, Slow, Group);
    }
    if (!Rest || (Fast.Extent && !Rest->dividedBy(*Fast.Extent))) {
      Tests.push_back(formatv("{0} % {1} == 0", Items, Group));
      Draft.When = Applies::OnRequest;
    }
    if (Flat.Width)
      Tests.push_back("blockDim.x == " + spell(*Flat.Width, First));
    if (!Flat.Repeated) {
      Tests.push_back(formatv("{0} <= (size_t)gridDim.x * {1}blockDim.x", Items,
                              Flat.SpansRows ? "gridDim.y * " : ""));
      Item = formatv("{0} < {1} ? {2} : {0}", Rank, Items, Item);
    }

    const Style Look = Style::of(Written);
    const std::string Type = spellType(
        Flat.Variable->getType().getLocalUnqualifiedType(), Instance.Function);
    std::vector<std::string> Lines = {
        "// Neighbouring threads take neighbouring elements.",
        formatv("{0} {1} = {2};", Type.empty() ? "auto" : Type,
                Flat.Variable->getName(), Tests.empty() ? Item : Rank)};
    if (!Tests.empty())
      Lines.insert(Lines.end(), {"if (" + llvm::join(Tests, " && ") + ")",
                                 formatv("{0}{1} = {2};", Look.Step,
                                         Flat.Variable->getName(), Item)});
    Edits.replace(Flat.Variable->getLocation(), Rank);
    Edits.insertAt(Edits.endOfLine(openItem(Rank)),
                   Look.lines(Lines, Edits.indentation(First->getBeginLoc())));
    if (!hasRegistersToSpare(Unit, Instance, DivisionRegisters))
      Draft.When = Applies::OnRequest;
    takeRegisters(Unit, Instance, DivisionRegisters, Draft, Edits);
  }

  /// Renames a loop's counter in its header. Gives the place after which the
  /// work on an item starts.
  SourceLocation openItem(const std::string &Rank) {
    if (!Flat.Repeated)
      return Edits.statement(Code.declarationOf(Flat.Variable)).End;
    const Stmt *Body = countedLoopOf(*Flat.Repeated).Body;
    for (const DeclRefExpr *Mention : referencesIn(Flat.Repeated->Statement))
      if (Mention->getDecl() == Flat.Variable && !Code.holds(Body, Mention))
        Edits.replace(Mention->getSourceRange(), Rank);
    if (!isa<CompoundStmt>(Body))
      Edits.refuse("the loop's body has no braces");
    return Edits.spanOf(Body->getBeginLoc()).End;
  }

  Program &Unit;
  const Kernel &Instance;
  TracedBody Code;
  Editor Edits;
  Fix Draft;
  FlatIndex Flat;
  Digit Fast;
  const Polynomial &Total = Flat.Total;
};

} // namespace

namespace {
struct Outlook {
  /// Zero unless the target's accesses get better.
  double Gain = 0;
  bool IsHarmless = false;
};
} // namespace

/// What the model makes of the kernel if a digit is the fastest.
static Outlook outlookWith(const Digit &Fast, const FlatIndex &Flat,
                           const Target &Wanted) {
  if (Fast.Divisor.constant() == 1)
    return {};
  Terms &T = Wanted.Unit.arena().T;
  const Term *Index = withoutWidening(Flat.Value);
  // Any large number will do for the slowest digit.
  const Term *Extent =
      Fast.Extent ? Fast.Extent->toTerm(T) : T.constant(LargeExtent);
  const KernelTrace Changed = withAddresses(
      Wanted, {{Index, T.add(T.mul(T.binary(Op::Rem, Index, Extent),
                                   Fast.Divisor.toTerm(T)),
                             T.binary(Op::Div, Index, Extent))}});
  const KernelPrediction After =
      predictAnew(Wanted, Changed, Wanted.Under.Launched);
  const Prediction &Old = *Wanted.Wasteful.front();
  const Prediction &New = After.Accesses[&Old - Wanted.Under.Accesses.data()];
  if (New.State != Prediction::Predicted || 2 * New.Sectors > Old.Sectors)
    return {};
  return {gainOf(Wanted, After), mendsWithoutHarm(Wanted, After)};
}

static bool leavesItemsOut(const FlatIndex &Flat, const Target &Wanted) {
  const LaunchConfig &Launched = Wanted.Under.Launched;
  const int64_t Threads = Launched.Block[0] * Launched.Grid[0] *
                          (Flat.SpansRows ? Launched.Grid[1] : 1);
  Warp Sampled(Launched, Wanted.Unit.ranges(Wanted.Subject), {});
  const Lanes &Items =
      Sampled.evaluate(Flat.Total.toTerm(Wanted.Unit.arena().T));
  return !Flat.Repeated && Threads > 0 && Items.Trust == Certainty::Exact &&
         Items.Values[0] > Threads;
}

std::vector<RewriteResult> reorderIndex(const Target &Wanted) {
  Program &Unit = Wanted.Unit;
  const std::optional<FlatIndex> Flat =
      findFlatIndex(Unit, {Wanted.Subject, Unit.trace(Wanted.Subject)});
  if (!Flat)
    return {};
  std::vector<Outlook> Gains;
  for (const Digit &Each : Flat->Digits)
    Gains.push_back(outlookWith(Each, *Flat, Wanted));
  const auto Best = std::ranges::max_element(Gains, {}, &Outlook::Gain);
  if (!Best->IsHarmless && Best->Gain <= 1)
    return {Refusal{.Reason =
                        "no order of the coordinates suits the kernel better"}};
  if (leavesItemsOut(*Flat, Wanted))
    return {
        Refusal{.Reason = "a launch has fewer threads than there are items"}};
  const KernelTraits Traits = traitsOf(Unit, Wanted.Subject);
  if (std::string Why = refusalToMoveWork(Wanted); !Why.empty())
    return {Refusal{.Reason = std::move(Why)}};

  const auto Rewrite = [&](bool Permutes, StringRef Title) {
    Fix Draft{.Title = Title.str(),
              .When = Best->IsHarmless ? appliesAt(Best->Gain)
                                       : Applies::OnRequest};
    assumeOfTraits(Traits, Draft);
    return rewriteInstantiations(
        Wanted, Sway::Expression,
        [&](const Kernel &Instance, const KernelTrace &Trace) {
          return Reorderer(Unit, Instance, Trace, Draft)
              .run(Best - Gains.begin(), Permutes);
        });
  };
  RewriteResult Exchanged =
      Rewrite(false, "take the index apart with the fast dimension first");
  const auto *Short = std::get_if<Fix>(&Exchanged);
  if (Short && Short->isSafe())
    return {std::move(Exchanged)};
  RewriteResult Permuted =
      Rewrite(true, "let neighbouring threads take neighbouring items");
  const auto *Long = std::get_if<Fix>(&Permuted);
  if (!Short)
    return {std::move(Permuted)};
  if (!Long || !Long->isSafe())
    return {std::move(Exchanged)};
  return {std::move(Permuted), std::move(Exchanged)};
}

} // namespace cudalint
