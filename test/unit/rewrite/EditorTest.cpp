#include "checks/rewrite/edit/Editor.h"
#include "checks/rewrite/edit/Statements.h"
#include "checks/rewrite/edit/Style.h"
#include "test/unit/analysis/Snippet.h"
#include "clang/Rewrite/Core/Rewriter.h"

using namespace clang;

namespace cudalint {
namespace {

const CompoundStmt *bodyOf(Snippet &Code) {
  return cast<CompoundStmt>(Code.kernel()->getBody());
}

const BinaryOperator *firstAssignment(Snippet &Code) {
  return cast<BinaryOperator>(bodyOf(Code)->body_front());
}

/// The kernel's body after the edits, or "refused".
std::string outcome(Editor &Edits, Snippet &Code) {
  const RewriteResult Result = Edits.finish({});
  const auto *Made = std::get_if<Fix>(&Result);
  if (!Made)
    return "refused";
  Rewriter Text(Code.context().getSourceManager(),
                Code.context().getLangOpts());
  for (const Edit &Each : Made->Edits)
    Text.ReplaceText(Each.Range, Each.Text);
  return Text.getRewrittenText(bodyOf(Code)->getSourceRange());
}

TEST(Editor, TheSameEditTwiceIsOne) {
  Snippet Code("__global__ void k(int *p) { *p = 1; }");
  Editor Edits(Code.context());
  Edits.replace(firstAssignment(Code)->getRHS()->getSourceRange(), "22");
  Edits.replace(firstAssignment(Code)->getRHS()->getSourceRange(), "22");
  EXPECT_EQ(outcome(Edits, Code), "{ *p = 22; }");
}

TEST(Editor, RefusesEditsThatOverlap) {
  Snippet Code("__global__ void k(int *p) { *p = 1; }");
  Editor Edits(Code.context());
  Edits.replace(firstAssignment(Code)->getRHS()->getSourceRange(), "2");
  Edits.replace(firstAssignment(Code)->getSourceRange(), "++*p");
  EXPECT_EQ(outcome(Edits, Code), "refused");
}

TEST(Editor, EditsAMacrosArgumentButNotItsBody) {
  Snippet Code("#define SET(v) *p = v\n__global__ void k(int *p) { SET(1); }");
  Editor Argument(Code.context()), Body(Code.context());
  Argument.replace(firstAssignment(Code)->getRHS()->getSourceRange(), "2");
  Body.replace(firstAssignment(Code)->getLHS()->getSourceRange(), "p[0]");
  EXPECT_EQ(outcome(Argument, Code), "{ SET(2); }");
  EXPECT_EQ(outcome(Body, Code), "refused");
}

TEST(Editor, KeepsTabsAndLineEndings) {
  Snippet Code("__global__ void k(int *p) {\r\n\t*p = 1;\r\n}\r\n");
  Editor Edits(Code.context());
  prepend(Code.kernel(), {std::string("++p;")}, Edits);
  EXPECT_EQ(outcome(Edits, Code), "{\r\n\t++p;\r\n\t*p = 1;\r\n}");
}

TEST(Editor, GivesAPassageBackWithItsChanges) {
  Snippet Code("__global__ void k(int *p) { *p = 1; }");
  Editor Edits(Code.context());
  const Span Whole = Edits.statement(firstAssignment(Code));
  Edits.replace(firstAssignment(Code)->getRHS()->getSourceRange(), "2");
  EXPECT_EQ(Edits.text(firstAssignment(Code)), "*p = 1");
  const std::string Moved = Edits.take(Whole);
  Edits.overwrite(Whole, "if (p) " + Moved);
  EXPECT_EQ(outcome(Edits, Code), "{ if (p) *p = 2; }");
}

TEST(Editor, AScratchCopySharesOnlyItsRefusal) {
  Snippet Code("__global__ void k(int *p) { *p = 1; }");
  Editor Edits(Code.context());
  Editor Copy = Edits.scratch();
  Copy.replace(firstAssignment(Code)->getRHS()->getSourceRange(), "2");
  EXPECT_EQ(Copy.revised(firstAssignment(Code)), "*p = 2");
  EXPECT_EQ(outcome(Edits, Code), "{ *p = 1; }");
  Copy.refuse("no");
  EXPECT_EQ(Edits.whyRefused(), "no");
}

TEST(Editor, ClosesTwoBlocksAtOnePlace) {
  Snippet Code("__global__ void k(int *p) { while (*p) if (p[1]) *p = 1; }");
  Editor Edits(Code.context());
  const auto *While = cast<WhileStmt>(bodyOf(Code)->body_front());
  const auto *If = cast<IfStmt>(While->getBody());
  surround({statementRange(If->getThen(), Code.context()), If},
           {std::string("b;")}, {}, Edits);
  surround({statementRange(If, Code.context()), While}, {std::string("a;")}, {},
           Edits);
  EXPECT_EQ(outcome(Edits, Code),
            "{ while (*p) { a; if (p[1]) { b; *p = 1; } } }");
}

TEST(Editor, SeveralAddedStatementsGetALineEach) {
  Snippet Code("__global__ void k(int *p) { \\\n  if (*p) *p = 1;\n}");
  Editor Edits(Code.context());
  const auto *If = cast<IfStmt>(bodyOf(Code)->body_front());
  surround({statementRange(If->getThen(), Code.context()), If},
           {std::string("a;")}, {std::string("b;")}, Edits);
  EXPECT_EQ(outcome(Edits, Code),
            "{ \\\n  if (*p) {\n  a;\n  *p = 1;\n  b;\n  }\n}");
}

TEST(Editor, ACommentStaysOnItsLine) {
  for (const std::string Comment : {"// why", "/* why */"}) {
    Snippet Code("__global__ void k(int *p) { " + Comment + "\n  *p = 1;\n}");
    Editor Edits(Code.context());
    prepend(Code.kernel(), {std::string("++p;")}, Edits);
    EXPECT_EQ(outcome(Edits, Code), "{ " + Comment + "\n  ++p;\n  *p = 1;\n}");
  }
}

TEST(Style, IndentsWithTabsAndAlignsWithSpaces) {
  const Style Look{.Newline = "\r\n", .Step = "\t"};
  EXPECT_EQ(Look.adapt("{\n  call(a, // a\n       \"a\");\n}",
                       [](StringRef Word) { return Word.upper(); }),
            "{\r\n\tCALL(A, // a\r\n\t     \"a\");\r\n}");
}

TEST(Editor, AFreshNameIsNoVariableAndNoMacro) {
  Snippet Code("#define tile 1\n__global__ void k(int *row) { *row = 1; }");
  Editor Edits(Code.context());
  EXPECT_EQ(Edits.freshName("lane", Code.kernel()), "lane");
  EXPECT_NE(Edits.freshName("row", Code.kernel()), "row");
  EXPECT_NE(Edits.freshName("tile", Code.kernel()), "tile");
}

} // namespace
} // namespace cudalint
