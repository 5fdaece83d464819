#include "checks/rewrite/edit/Editor.h"
#include "checks/analysis/ast/Index.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"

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

void Editor::refuse(std::string Reason) {
  if (Failure.empty())
    Failure = std::move(Reason);
}

CharSourceRange Editor::inFile(SourceRange Range) {
  const SourceManager &Sources = Context.getSourceManager();
  const CharSourceRange Written = Lexer::makeFileCharRange(
      CharSourceRange::getTokenRange(Range), Sources, Context.getLangOpts());
  if (Written.isInvalid())
    refuse("the code to change is inside a macro");
  else if (Sources.isInSystemHeader(Written.getBegin()))
    refuse("the code to change is in a system header");
  return Written;
}

std::string Editor::text(SourceRange Range) {
  return Lexer::getSourceText(inFile(Range), Context.getSourceManager(),
                              Context.getLangOpts())
      .str();
}

void Editor::add(CharSourceRange Range, std::string Text) {
  if (refused())
    return;
  // A macro may use its argument twice, and templates share their source.
  for (const Edit &Earlier : Edits) {
    if (Earlier.Range.getAsRange() == Range.getAsRange() &&
        Earlier.Text == Text)
      return;
    if (Earlier.Range.getBegin() < Range.getEnd() &&
        Range.getBegin() < Earlier.Range.getEnd())
      refuse("the same code would have to change in two ways");
  }
  for (Edit &Earlier : Edits)
    if (Earlier.Range.getBegin() == Range.getBegin() &&
        Earlier.Range.getEnd() == Range.getBegin()) {
      Earlier = {Range, Earlier.Text + Text};
      return;
    }
  Edits.push_back({Range, std::move(Text)});
}

void Editor::replace(SourceRange Range, std::string Text) {
  add(inFile(Range), std::move(Text));
}

void Editor::insertBefore(SourceLocation Token, std::string Text) {
  const SourceManager &Sources = Context.getSourceManager();
  SourceLocation Start = Token;
  if (Token.isMacroID() && !Sources.isMacroArgExpansion(Token))
    Lexer::isAtStartOfMacroExpansion(Token, Sources, Context.getLangOpts(),
                                     &Start);
  Start = inFile(Start).getBegin();
  add(CharSourceRange::getCharRange(Start, Start), std::move(Text));
}

void Editor::insertAfter(SourceLocation Token, std::string Text) {
  const SourceManager &Sources = Context.getSourceManager();
  SourceLocation End = Token;
  if (Token.isMacroID() && !Sources.isMacroArgExpansion(Token))
    Lexer::isAtEndOfMacroExpansion(Token, Sources, Context.getLangOpts(), &End);
  End = inFile(End).getEnd();
  add(CharSourceRange::getCharRange(End, End), std::move(Text));
}

std::string Editor::indentation(SourceLocation Location) const {
  const SourceManager &Sources = Context.getSourceManager();
  const auto [File, Offset] = Sources.getDecomposedExpansionLoc(Location);
  const StringRef Buffer = Sources.getBufferData(File);
  const size_t Break = Buffer.take_front(Offset).find_last_of("\r\n");
  return Buffer.drop_front(Break == StringRef::npos ? 0 : Break + 1)
      .take_while([](char C) { return C == ' ' || C == '\t'; })
      .str();
}

std::string Editor::indentationUnit(const FunctionDecl *Function) const {
  const auto *Body = dyn_cast<CompoundStmt>(Function->getBody());
  if (!Body || Body->body_empty())
    return "  ";
  const size_t Outer = indentation(Body->getRBracLoc()).size();
  const std::string Inner = indentation(Body->body_front()->getBeginLoc());
  return Inner.size() > Outer ? Inner.substr(Outer) : "  ";
}

StringRef Editor::newline(SourceLocation Location) const {
  const SourceManager &Sources = Context.getSourceManager();
  return Sources
      .getBufferData(Sources.getDecomposedExpansionLoc(Location).first)
      .detectEOL();
}

void Editor::prepend(const CompoundStmt *Block, ArrayRef<std::string> Lines) {
  const SourceManager &Sources = Context.getSourceManager();
  const SourceLocation Brace = Block->getLBracLoc();
  if (Brace.isMacroID()) {
    refuse("the code to change is inside a macro");
    return;
  }
  const SourceLocation First = Block->body_empty()
                                   ? Block->getRBracLoc()
                                   : Block->body_front()->getBeginLoc();
  const bool SameLine = Sources.getExpansionLineNumber(First) ==
                        Sources.getExpansionLineNumber(Brace);
  const std::string Start =
      newline(Brace).str() + indentation(First) + (SameLine ? "  " : "");
  std::string Text;
  for (const std::string &Line : Lines)
    Text += Start + Line;
  if (SameLine) {
    insertAfter(Brace, Text + StringRef(Start).drop_back().str());
    return;
  }
  // A comment after the brace stays on its line.
  const StringRef Rest = Sources.getCharacterData(Brace);
  StringRef Line =
      Rest.take_until([](char C) { return C == '\r' || C == '\n'; });
  if (Line.contains("/*") || Line.ends_with("\\"))
    Line = "{";
  const SourceLocation End =
      Brace.getLocWithOffset(static_cast<int>(Line.size()));
  add(CharSourceRange::getCharRange(End, End), Text);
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
  if (refused())
    return Refusal{std::move(Draft.Rewrite), Failure};
  Draft.Edits = std::move(Edits);
  return Draft;
}

} // namespace cudalint
