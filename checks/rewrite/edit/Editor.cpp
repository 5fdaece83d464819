#include "checks/rewrite/edit/Editor.h"
#include "checks/analysis/ast/Index.h"
#include "checks/analysis/ast/LostCode.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"
#include <cstring>

using namespace clang;

namespace cudalint {

/// The statement with which a loop or a branch ends.
static const Stmt *lastPartOf(const Stmt *S) {
  while (isa<ForStmt, WhileStmt, IfStmt, AttributedStmt>(S)) {
    const Stmt *Last = nullptr;
    for (const Stmt *Child : S->children())
      Last = Child ? Child : Last;
    S = Last;
  }
  return S;
}

SourceRange statementRange(const Stmt *S, const ASTContext &Context) {
  const SourceManager &Sources = Context.getSourceManager();
  const SourceLocation Last =
      Sources.getExpansionRange(S->getEndLoc()).getEnd();
  const char Character = *Sources.getCharacterData(Last);
  const auto Next = Lexer::findNextToken(Last, Sources, Context.getLangOpts());
  const bool Ended =
      Character == ';' ||
      (Character == '}' && !isa<Expr, ReturnStmt>(lastPartOf(S)));
  return {S->getBeginLoc(), !Ended && Next && Next->is(tok::semi)
                                ? Next->getLocation()
                                : S->getEndLoc()};
}

static constexpr llvm::StringLiteral Blanks = " \t";
static constexpr llvm::StringLiteral Clash =
    "the same code would have to change in two ways";

Editor Editor::scratch() {
  Editor Copy(Context);
  Copy.Owner = this;
  return Copy;
}

void Editor::refuse(std::string Reason) {
  assert(!Reason.empty() && "every refusal has a reason");
  if (Owner)
    Owner->refuse(std::move(Reason));
  else if (Failure.empty())
    Failure = std::move(Reason);
}

const std::string &Editor::whyRefused() const {
  return Owner ? Owner->whyRefused() : Failure;
}

Span Editor::spanOf(SourceRange Range) {
  const SourceManager &Sources = Context.getSourceManager();
  const CharSourceRange Written = Lexer::makeFileCharRange(
      CharSourceRange::getTokenRange(Range), Sources, Context.getLangOpts());
  if (Written.isInvalid())
    refuseInMacro();
  else if (Sources.isInSystemHeader(Written.getBegin()))
    refuse("the code to change is in a system header");
  return {Written.getBegin(), Written.getEnd()};
}

void Editor::requireOwnText(const FunctionDecl *Function) {
  const SourceRange Body = Function->getBody()->getSourceRange();
  if (Body.getBegin().isMacroID())
    refuseInMacro();
  for (const LogicalLine *Line : directivesIn(Body, Context))
    if (Line->Directive == "include")
      refuse("part of the function is in another file");
}

static StringRef sourceOf(Span Where, const ASTContext &Context) {
  return Lexer::getSourceText(
      CharSourceRange::getCharRange(Where.Begin, Where.End),
      Context.getSourceManager(), Context.getLangOpts());
}

std::string Editor::text(SourceRange Range) {
  return sourceOf(spanOf(Range), Context).str();
}

std::string Editor::revised(Span Where) const {
  std::string Text;
  SourceLocation Next = Where.Begin;
  for (const Change &Made : Changes)
    if (Where.contains(Made.Where)) {
      Text += sourceOf({Next, Made.Where.Begin}, Context).str() + Made.Text;
      Next = Made.Where.End;
    }
  return Text + sourceOf({Next, Where.End}, Context).str();
}

std::string Editor::take(Span Where) {
  std::string Text = revised(Where);
  std::erase_if(Changes,
                [&](const Change &Made) { return Where.contains(Made.Where); });
  return Text;
}

void Editor::add(Span Where, std::string Text) {
  if (refused() || (Where.Begin == Where.End && Text.empty()))
    return;
  assert(Where.Begin.isFileID() && Where.Begin <= Where.End &&
         "a change is to characters of a file");
  const auto Place = llvm::partition_point(Changes, [&](const Change &Earlier) {
    return Earlier.Where.End <= Where.Begin;
  });
  if (Place != Changes.end() && Place->Where.overlaps(Where))
    return refuse(Clash.str());
  Changes.insert(Place, {Where, std::move(Text)});
}

void Editor::addOnce(Span Where, std::string Text) {
  if (llvm::none_of(Changes, [&](const Change &Earlier) {
        return Earlier.Where == Where && Earlier.Text == Text;
      }))
    add(Where, std::move(Text));
}

void Editor::replace(SourceRange Range, std::string Text) {
  addOnce(spanOf(Range), std::move(Text));
}

void Editor::insertBefore(SourceLocation Token, std::string Text) {
  const SourceManager &Sources = Context.getSourceManager();
  SourceLocation Start = Token;
  if (Token.isMacroID() && !Sources.isMacroArgExpansion(Token))
    Lexer::isAtStartOfMacroExpansion(Token, Sources, Context.getLangOpts(),
                                     &Start);
  Start = spanOf(Start).Begin;
  addOnce({Start, Start}, std::move(Text));
}

void Editor::insertAfter(SourceLocation Token, std::string Text) {
  const SourceManager &Sources = Context.getSourceManager();
  SourceLocation End = Token;
  if (Token.isMacroID() && !Sources.isMacroArgExpansion(Token))
    Lexer::isAtEndOfMacroExpansion(Token, Sources, Context.getLangOpts(), &End);
  End = spanOf(End).End;
  addOnce({End, End}, std::move(Text));
}

void Editor::insertAt(SourceLocation Character, std::string Text) {
  if (Character.isMacroID())
    refuseInMacro();
  add({Character, Character}, std::move(Text));
}

void Editor::overwrite(Span Where, std::string Text) {
  std::erase_if(Changes, [&](const Change &Earlier) {
    return Earlier.Where != Where && Where.contains(Earlier.Where) &&
           Where.overlaps(Earlier.Where);
  });
  addOnce(Where, std::move(Text));
}

void Editor::remove(Span Where) {
  if (refused())
    return;
  const SourceManager &Sources = Context.getSourceManager();
  const auto [File, Begin] = Sources.getDecomposedLoc(Where.Begin);
  const StringRef Source = Sources.getBufferData(File);
  const StringRef Break = Source.detectEOL();
  const StringRef After =
      Source.drop_front(Sources.getFileOffset(Where.End)).ltrim(Blanks);
  Where.End = Sources.getComposedLoc(File, Source.size() - After.size());
  if (StringRef Before = Source.take_front(Begin).rtrim(Blanks);
      After.starts_with(Break)) {
    Before.consume_back(Break);
    Where.Begin = Sources.getComposedLoc(File, Before.size());
  }
  overwrite(Where, "");
}

void Editor::include(const Fix &Other) {
  for (const Edit &New : Other.Edits) {
    const Span Where = {New.Range.getBegin(), New.Range.getEnd()};
    // Nothing says in which order two insertions would belong.
    for (const Change &Earlier : Changes)
      if (Earlier.Where == Where && Earlier.Text != New.Text)
        refuse(Clash.str());
    addOnce(Where, New.Text);
  }
}

std::string Editor::indentation(SourceLocation Location) const {
  const SourceManager &Sources = Context.getSourceManager();
  // The lexer's own function would go back over lines that end in a backslash.
  const auto [File, Offset] = Sources.getDecomposedExpansionLoc(Location);
  return Sources.getBufferData(File)
      .substr(Offset + 1 - Sources.getColumnNumber(File, Offset))
      .take_while([](char C) { return C == ' ' || C == '\t'; })
      .str();
}

StringRef Editor::newline(SourceLocation Location) const {
  const SourceManager &Sources = Context.getSourceManager();
  return Sources
      .getBufferData(Sources.getDecomposedExpansionLoc(Location).first)
      .detectEOL();
}

StringRef Editor::restOfLine(SourceLocation Character) const {
  if (Character.isInvalid())
    return "";
  const char *Start = Context.getSourceManager().getCharacterData(Character);
  return {Start, std::strcspn(Start, "\r\n")};
}

bool Editor::endsLine(SourceLocation Character) const {
  const StringRef Rest = restOfLine(Character).trim(Blanks);
  return Rest.empty() || (Rest.starts_with("//") && !Rest.ends_with("\\")) ||
         (Rest.starts_with("/*") && Rest.find("*/", 2) == Rest.size() - 2);
}

SourceLocation Editor::endOfLine(SourceLocation Character) const {
  return Character.getLocWithOffset(
      endsLine(Character) ? static_cast<int>(restOfLine(Character).size()) : 0);
}

std::string Editor::freshName(StringRef Wanted, const Decl *Scope) {
  llvm::StringSet<> Used;
  for (const Token &Written : rawTokens(Scope->getSourceRange(), Context))
    if (Written.is(tok::raw_identifier))
      Used.insert(Written.getRawIdentifier());
  // Macros bring in names that are not written in the scope.
  forEachStatement(Scope->getBody(), [&](const Stmt *S) {
    if (const auto *Reference = dyn_cast<DeclRefExpr>(S))
      Used.insert(Reference->getDecl()->getNameAsString());
  });
  for (unsigned Number = 1;; ++Number) {
    const std::string Name =
        Wanted.str() + (Number > 1 ? std::to_string(Number) : "");
    if (!Used.contains(Name) &&
        !Context.Idents.get(Name).hadMacroDefinition() &&
        Taken.insert(Name).second)
      return Name;
  }
}

RewriteResult Editor::finish(Fix Draft) {
  for (const auto &[Where, Text] : Changes)
    if (isAmidLostCode(Where.Begin, Context))
      refuse("the function to change has errors");
  if (refused())
    return Refusal{std::move(Draft.Rewrite), whyRefused()};
  assert(Draft.Edits.empty() && "all edits go through the editor");
  // Edits that start at one place become one, as their order matters.
  for (const auto &[Where, Text] : Changes) {
    if (Draft.Edits.empty() ||
        Draft.Edits.back().Range.getBegin() != Where.Begin)
      Draft.Edits.push_back(
          {CharSourceRange::getCharRange(Where.Begin, Where.End)});
    Draft.Edits.back().Range.setEnd(Where.End);
    Draft.Edits.back().Text += Text;
  }
  return Draft;
}

} // namespace cudalint
