#include "checks/rewrite/edit/Editor.h"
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
  Edits.prepend(bodyOf(Code), {std::string("++p;")});
  EXPECT_EQ(outcome(Edits, Code), "{\r\n\t++p;\r\n\t*p = 1;\r\n}");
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
