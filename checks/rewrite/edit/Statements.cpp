#include "checks/rewrite/edit/Statements.h"
#include "checks/rewrite/edit/Style.h"
#include "clang/AST/StmtCXX.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"

using namespace clang;

namespace cudalint {

bool isBodyOf(const Stmt *S, const Stmt *Parent) {
  if (const auto *If = dyn_cast<IfStmt>(Parent))
    return S == If->getThen() || S == If->getElse();
  if (const auto *For = dyn_cast<ForStmt>(Parent))
    return S == For->getBody();
  if (const auto *For = dyn_cast<CXXForRangeStmt>(Parent))
    return S == For->getBody();
  if (const auto *While = dyn_cast<WhileStmt>(Parent))
    return S == While->getBody();
  if (const auto *Do = dyn_cast<DoStmt>(Parent))
    return S == Do->getBody();
  return false;
}

/// The token that a body's brace can follow: no directive parts it from the
/// body.
static std::optional<Token> endOfHeader(const WrittenStatement &Body,
                                        const ASTContext &Context) {
  const SourceLocation Start = Body.Control->getBeginLoc();
  if (Start.isMacroID() ||
      !directivesIn({Start, Body.Range.getBegin()}, Context).empty())
    return std::nullopt;
  return Lexer::findPreviousToken(
      Body.Range.getBegin(), Context.getSourceManager(), Context.getLangOpts(),
      /*IncludeComments=*/false);
}

void surround(const WrittenStatement &Statement, ArrayRef<std::string> Before,
              ArrayRef<std::string> After, Editor &Edits) {
  const ASTContext &Context = Edits.context();
  const SourceManager &Sources = Context.getSourceManager();
  const auto &[Range, Control] = Statement;
  const SourceLocation End = Lexer::getLocForEndOfToken(
      Range.getEnd(), 0, Sources, Context.getLangOpts());
  const std::string Newline = Edits.newline(Range.getBegin()).str();
  const std::string Indent = Edits.indentation(Range.getBegin());
  const std::optional<Token> Header =
      Control ? endOfHeader(Statement, Context) : std::nullopt;
  const bool HasOwnLines =
      Sources.getExpansionColumnNumber(Range.getBegin()) == Indent.size() + 1 &&
      (Edits.endsLine(End) || (!Control && After.empty())) &&
      (!Control || Header);
  // One addition may share the statement's line. Several are unreadable there.
  const std::string Break =
      HasOwnLines || Before.size() + After.size() > 1 ? Newline + Indent : " ";

  std::string Head, Tail;
  for (const std::string &Added : Before)
    Head += Added + Break;
  for (const std::string &Added : After)
    Tail += Break + Added;
  if (Header && HasOwnLines) {
    Edits.insertAt(Header->getEndLoc(), " {");
    Tail +=
        Newline +
        Edits.indentation(Header->is(tok::r_paren) ? Control->getBeginLoc()
                                                   : Header->getLocation()) +
        "}";
  } else if (Control) {
    Head = "{" + Break + Head;
    Tail += Break + "}";
  }
  if (!Head.empty())
    Edits.insertAt(Range.getBegin(), Head);
  if (!Tail.empty())
    Edits.insertAt(HasOwnLines ? Edits.endOfLine(End) : End, Tail);
}

void prepend(const FunctionDecl *Function, ArrayRef<std::string> Lines,
             Editor &Edits) {
  const SourceManager &Sources = Edits.context().getSourceManager();
  const auto *Block = cast<CompoundStmt>(Function->getBody());
  const SourceLocation Brace = Block->getLBracLoc();
  if (Brace.isMacroID())
    return Edits.refuseInMacro();
  const SourceLocation First = Block->body_empty()
                                   ? Block->getRBracLoc()
                                   : Block->body_front()->getBeginLoc();
  const bool SameLine = Sources.getExpansionLineNumber(First) ==
                        Sources.getExpansionLineNumber(Brace);
  const Style Look = Style::of(Function);
  const std::string Indentation = Edits.indentation(First);
  Edits.insertAt(Edits.endOfLine(Edits.spanOf(Brace).End),
                 Look.lines(Lines, Indentation + (SameLine ? "  " : "")) +
                     (SameLine ? Look.lines({" "}, Indentation) : ""));
}

void enclose(const FunctionDecl *Function, const Stmt *Previous,
             const Stmt *Last, ArrayRef<std::string> Opening, Editor &Edits) {
  const Stmt *Body = Function->getBody();
  const Style Look = Style::of(Function);
  const Span Part = {
      Edits.endOfLine(Previous ? Edits.statement(Previous).End
                               : Edits.spanOf(Body->getBeginLoc()).End),
      Edits.endOfLine(Edits.statement(Last).End)};
  const std::string Indentation =
      Edits.indentation(Body->getEndLoc()) + Look.Step;
  const std::string Passage = Edits.take(Part);
  Edits.overwrite(Part, Look.lines(Opening, Indentation) +
                            Look.indented(Passage) +
                            Look.lines({"}"}, Indentation));
}

} // namespace cudalint
