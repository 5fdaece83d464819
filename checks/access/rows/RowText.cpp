#include "checks/access/rows/RowText.h"
#include "checks/analysis/ast/Index.h"
#include "checks/rewrite/edit/Placement.h"
#include "checks/rewrite/edit/Spelling.h"
#include "checks/rewrite/legality/Mutation.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;
using llvm::formatv;

namespace cudalint {
namespace {

/// Writes expressions of a loop's body as they can stand in front of the body:
/// the body's own variables give way to what they are initialized with.
class Hoister {
public:
  Hoister(const RowLoop &Loop, const TracedBody &Code, Editor &Edits)
      : Loop(Loop), Body(Loop.Body), Code(Code), Edits(Edits) {}

  /// `Counter` replaces the loop's counter, unless it is empty.
  std::string spell(const Expr *E, StringRef Counter) {
    Editor Text = Edits.scratch();
    Edits.requireOwnText(Code.function());
    if (!isPure(E, Code.function()->getASTContext()))
      Edits.refuse("an index has side effects");
    for (const DeclRefExpr *Reference : referencesIn(E)) {
      const auto *Variable = cast<VarDecl>(Reference->getDecl());
      if (!Variable->hasLocalStorage() || Edits.refused())
        continue;
      const bool Inner = Code.holds(Body, Code.declarationOf(Variable));
      if (mayChange(Body, Variable) || Code.mayLeadToLocals(Reference) ||
          (Inner &&
           (!Variable->getInit() || !Variable->getType()->isScalarType())))
        Edits.refuse("'" + Variable->getNameAsString() +
                     "' may change inside the loop");
      else if (Inner)
        Text.overwrite(
            Text.spanOf(Reference),
            asValueOf(Variable, Variable->getInit(),
                      "(" + spell(Variable->getInit(), Counter) + ")", Edits));
      else if (Variable == Loop.Counter)
        replaceCounter(Reference, Counter, Text);
      if (Inner || Variable == Loop.Counter)
        noteWrap(Reference, E);
    }
    return Text.revised(E);
  }

  bool MayWrap = false;

private:
  void replaceCounter(const DeclRefExpr *Reference, StringRef Counter,
                      Editor &Text) {
    const Stmt *Around = Code.parent(Reference);
    while (isa<ImplicitCastExpr>(Around))
      Around = Code.parent(Around);
    // A zero is not worth adding, unless it widens the sum.
    const auto *Sum = dyn_cast<BinaryOperator>(Around);
    if (Counter == "0" && Sum && Sum->getOpcode() == BO_Add &&
        Sum->getOperatorLoc().isFileID() &&
        Sum->getRHS()->IgnoreImpCasts() == Reference)
      Text.overwrite(
          {Text.spanOf(Sum->getLHS()).End, Text.spanOf(Reference).End}, "");
    else if (!Counter.empty())
      Text.overwrite(Text.spanOf(Reference), Counter.str());
  }

  void noteWrap(const Expr *Part, const Expr *Whole) {
    const ASTContext &Context = Code.function()->getASTContext();
    for (bool Computed = false; Part != Whole;) {
      Part = dyn_cast<Expr>(Code.parent(Part));
      if (!Part)
        return;
      Computed |= !isa<ImplicitCastExpr, ParenExpr>(Part) && Part->isPRValue();
      MayWrap |=
          isa<CallExpr>(Part) || (Computed && Part->isPRValue() &&
                                  Part->getType()->isUnsignedIntegerType() &&
                                  Context.getTypeSize(Part->getType()) == 32);
    }
  }

  const RowLoop &Loop;
  const Stmt *Body;
  const TracedBody &Code;
  Editor &Edits;
};

} // namespace

/// The loop's start or end, as an operand of the counter's type.
static std::string asCounter(const Expr *Bound, const RowLoop &Loop,
                             Editor &Edits) {
  // These need no cast to mean the same.
  const auto *Number = dyn_cast<IntegerLiteral>(Bound->IgnoreImpCasts());
  if (Number && Number->getLocation().isFileID() &&
      (Number->getValue().isZero() ||
       (Number->getValue().ule(INT8_MAX) &&
        Loop.Counter->getType()->isSignedIntegerType())))
    return std::to_string(Number->getValue().getZExtValue());
  return asValueOf(Loop.Counter, Bound, asOperand(Bound, Edits), Edits);
}

RowAddress spellRowAddress(const Expr *Site, const RowLoop &Loop,
                           const TracedBody &Code, Editor &Edits) {
  Hoister Outside(Loop, Code, Edits);
  // Only its checks are wanted: the end must not change either.
  Outside.spell(Loop.Bound, "");
  if (const Cursor *Moving = Loop.cursorAt(Site)) {
    const std::string Name = Moving->Pointer->getNameAsString();
    return {Name, Name, Name + " + " + spellTripCount(Loop, Edits)};
  }
  const std::string End = asCounter(Loop.Bound, Loop, Edits);
  RowAddress Address{
      .Current = "&" + Outside.spell(Site, ""),
      .First =
          "&" + Outside.spell(
                    Site, Loop.Start ? asCounter(Loop.Start, Loop, Edits) : ""),
      .End = "&" +
             Outside.spell(Site, Loop.Inclusive ? "(" + End + " + 1)" : End)};
  Address.MayWrap = Outside.MayWrap;
  return Address;
}

std::string spellTripCount(const RowLoop &Loop, Editor &Edits) {
  std::string End = asCounter(Loop.Bound, Loop, Edits);
  const std::string Start = Loop.Start ? asCounter(Loop.Start, Loop, Edits)
                                       : Loop.Counter->getNameAsString();
  if (Start == "0" && !Loop.Inclusive)
    return End;
  return formatv("({0}{1}{2})", End, Start == "0" ? "" : " - " + Start,
                 Loop.Inclusive ? " + 1" : "");
}

std::string spellLimitTest(const RowLoop &Loop, const TracedBody &Code,
                           Editor &Edits) {
  Hoister Outside(Loop, Code, Edits);
  const std::string End = asCounter(Loop.Bound, Loop, Edits);
  int64_t Number = 0;
  const std::string AtLast = Outside.spell(
      Loop.Limit, Loop.Inclusive ? End
                  : StringRef(End).getAsInteger(10, Number) || Number == 0 ||
                          End != std::to_string(Number)
                      ? "(" + End + " - 1)"
                      : std::to_string(Number - 1));
  // An unsigned index may start below zero.
  return Outside.MayWrap || (*Loop.LimitValue)[0]->MayWrap
             ? Outside.spell(Loop.Limit,
                             Loop.Start ? asCounter(Loop.Start, Loop, Edits)
                                        : "") +
                   " && " + AtLast
             : AtLast;
}

std::string spellLengthTest(const RowLoop &Loop, int64_t Least, Editor &Edits) {
  const std::string End = asOperand(Loop.Bound, Edits);
  Least -= Loop.Inclusive;
  if (!Loop.Start)
    return formatv("{0} >= {1} + {2}", End, Loop.Counter->getName(), Least);
  const std::string Start = asCounter(Loop.Start, Loop, Edits);
  return formatv("{0} >= {1}{2}", End, Start == "0" ? "" : Start + " + ",
                 Least);
}

/// A variable that served only to index the rows would now draw a warning.
static void eraseUnusedIndices(const PiecewiseLoop &New, const Stmt *Whole,
                               Editor &Body) {
  llvm::DenseSet<const Stmt *> Gone;
  const auto Drop = [&](const Stmt *Root) {
    forEachStatement(Root, [&](const Stmt *S) { Gone.insert(S); });
  };
  for (const Expr *Site : llvm::make_first_range(New.Elements))
    Drop(Site);
  SmallVector<const DeclStmt *> Declarations;
  forEach<DeclStmt>(Whole,
                    [&](const DeclStmt *S) { Declarations.push_back(S); });
  for (const DeclStmt *S : llvm::reverse(Declarations)) {
    std::array<unsigned, 2> Uses = {};
    forEach<DeclRefExpr>(Whole, [&](const DeclRefExpr *Reference) {
      if (llvm::is_contained(S->decls(), Reference->getDecl()))
        ++Uses[Gone.contains(Reference)];
    });
    if (S->isSingleDecl() && Uses[false] == 0 && Uses[true] > 0 &&
        S->getBeginLoc().isFileID() && S->getEndLoc().isFileID()) {
      Body.remove(Body.spanOf(S));
      Drop(S);
    }
  }
}

static std::string spellPiecewise(const PiecewiseLoop &New, const RowLoop &Loop,
                                  const TracedBody &Code, Editor &Edits) {
  const ForStmt *For = Loop.header();
  const Style Look = Style::of(Code.function());
  Editor Body = Edits.scratch();
  for (const auto &[Site, Element] : New.Elements)
    Body.overwrite(Body.spanOf(Site), Element);
  eraseUnusedIndices(New, For->getBody(), Body);
  const std::string Outer = Edits.indentation(For->getBeginLoc());
  const std::string Inner = Outer + Look.Step;
  const auto Pragma = [&](const std::string &Words) {
    return Words.empty() ? "" : Look.lines({"#pragma " + Words}, "");
  };
  std::string Header =
      formatv("for (int {0} = 0; {0} < {1}; ++{0}, {2}", New.Index, New.Length,
              Edits.text(For->getInc()));
  for (const Cursor &Moving : Loop.Cursors)
    if (llvm::any_of(
            llvm::make_first_range(New.Elements),
            [&](const Expr *Site) { return holds(Site, Moving.Increment); }))
      Header += ", ++" + Moving.Pointer->getNameAsString();
  const SourceRange Rest(
      For->getRParenLoc(),
      statementRange(For, Code.function()->getASTContext()).getEnd());
  return Look.lines(New.Declarations, Outer) + Pragma(New.OuterPragma) +
         Look.lines(
             {Edits.text({For->getBeginLoc(), For->getCond()->getEndLoc()}) +
              ";) {"},
             Outer) +
         Look.lines(New.Before, Inner) + Pragma(New.InnerPragma) +
         Look.lines({Header}, Inner) +
         Look.indented(Body.revised(Body.spanOf(Rest))) +
         Look.lines(New.After, Inner) + Look.lines({"}"}, Outer);
}

void writePiecewise(const PiecewiseLoop &New, const RowLoop &Loop,
                    const TracedBody &Code, Editor &Edits) {
  const ASTContext &Context = Code.function()->getASTContext();
  const SourceManager &Sources = Context.getSourceManager();
  const ForStmt *For = Loop.header();
  // A pragma stays with the original.
  const Stmt *Whole =
      isa<AttributedStmt>(Code.parent(For)) ? Code.parent(For) : For;
  const Style Look = Style::of(Code.function());
  Editor Text = Edits.scratch();
  const SourceLocation Last = statementRange(For, Context).getEnd();
  const Span Original = Text.spanOf({Whole->getBeginLoc(), Last});
  if (Edits.refused() || Whole->getBeginLoc().isMacroID())
    return Edits.refuseInMacro();
  if (!inSameBranch({Whole->getBeginLoc(), Last}, false, Context))
    return Edits.refuse("the loop's pragma is under an #if");

  const std::string Outer = Edits.indentation(For->getBeginLoc());
  const std::string Own = Edits.indentation(Whole->getBeginLoc());
  const bool OpensLine =
      Sources.getExpansionColumnNumber(Whole->getBeginLoc()) == Own.size() + 1;
  // Without braces, an `else` might seem to belong to the wrong `if`.
  const bool Braces = isa<IfStmt>(Code.parent(Whole));
  std::vector<std::string> Opening = {"// " + New.Comment,
                                      "if (" + New.Condition + ") {"};
  if (Braces)
    Opening.insert(Opening.begin(), "{");
  std::string Result = Look.lines(Opening, Outer);
  if (OpensLine)
    Result.erase(0, Edits.newline(Last).size());
  Result += Look.indented(spellPiecewise(New, Loop, Code, Edits)) +
            Look.lines({"} else {"}, Outer) +
            Look.indented(Look.lines(
                {Text.revised({Original.Begin, Text.endOfLine(Original.End)})},
                Own)) +
            Look.lines(std::vector<std::string>(1 + Braces, "}"), Outer);
  const int Margin = OpensLine ? static_cast<int>(Own.size()) : 0;
  Edits.overwrite(
      {Original.Begin.getLocWithOffset(-Margin), Edits.endOfLine(Original.End)},
      std::move(Result));
}

} // namespace cudalint
