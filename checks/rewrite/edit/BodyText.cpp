#include "checks/rewrite/edit/BodyText.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"

using namespace clang;

namespace cudalint {

static constexpr llvm::StringLiteral Blanks = " \t";
static constexpr llvm::StringLiteral InMacro =
    "the code to change is inside a macro";

BodyText::BodyText(const FunctionDecl *Function, Editor &Edits)
    : Context(Function->getASTContext()), Edits(Edits),
      Step(Edits.indentationUnit(Function)) {
  const SourceManager &Sources = Context.getSourceManager();
  const auto *Body = cast<CompoundStmt>(Function->getBody());
  if (Body->getLBracLoc().isMacroID())
    Edits.refuse(InMacro.str());
  File = Sources.getDecomposedExpansionLoc(Body->getLBracLoc()).first;
  Source = Sources.getBufferData(File);
}

BodyText::Span BodyText::spanOf(SourceRange Range) {
  const SourceManager &Sources = Context.getSourceManager();
  const CharSourceRange Written = Lexer::makeFileCharRange(
      CharSourceRange::getTokenRange(Range), Sources, Context.getLangOpts());
  if (Written.isInvalid() || Sources.getFileID(Written.getBegin()) != File) {
    Edits.refuse(InMacro.str());
    return {};
  }
  return {Sources.getFileOffset(Written.getBegin()),
          Sources.getFileOffset(Written.getEnd())};
}

BodyText::Span BodyText::statement(const Stmt *S) {
  Span Whole = spanOf(S);
  if (isa<DeclStmt, CompoundStmt>(S))
    return Whole;
  const SourceManager &Sources = Context.getSourceManager();
  Lexer Raw(Sources.getLocForStartOfFile(File), Context.getLangOpts(),
            Source.begin(), Source.begin() + Whole.End, Source.end());
  Token Next;
  Raw.LexFromRawLexer(Next);
  if (Next.is(tok::semi))
    Whole.End = Sources.getFileOffset(Next.getEndLoc());
  return Whole;
}

unsigned BodyText::endOfLine(unsigned Offset) const {
  const StringRef Rest =
      Source.slice(Offset, Source.find_first_of("\r\n", Offset));
  const StringRef Words = Rest.ltrim(Blanks);
  return Words.empty() || (Words.starts_with("//") && !Words.ends_with("\\"))
             ? Offset + Rest.size()
             : Offset;
}

void BodyText::replace(Span Where, std::string Text) {
  std::erase_if(Changes, [&](const Change &Earlier) {
    return Earlier.Where != Where && Where.contains(Earlier.Where) &&
           Earlier.Where.Begin < Where.End && Where.Begin < Earlier.Where.End;
  });
  for (const Change &Earlier : Changes)
    if (Earlier.Where.Begin < Where.End && Where.Begin < Earlier.Where.End) {
      // A macro may use its argument twice.
      if (Earlier.Where != Where || Earlier.Text != Text)
        Edits.refuse("the same code would have to change in two ways");
      return;
    }
  const auto Place = llvm::partition_point(Changes, [&](const Change &Earlier) {
    return Earlier.Where.End <= Where.Begin;
  });
  Changes.insert(Place, {Where, std::move(Text)});
}

void BodyText::insert(unsigned Offset, std::string Text) {
  replace({Offset, Offset}, std::move(Text));
}

void BodyText::remove(Span Where) {
  const StringRef Before = Source.take_front(Where.Begin).rtrim(Blanks);
  const StringRef After = Source.drop_front(Where.End).ltrim(Blanks);
  const StringRef Break = Source.detectEOL();
  Where.End = Source.size() - After.size();
  if (After.starts_with(Break))
    Where.Begin = Before.size() - (Before.ends_with(Break) ? Break.size() : 0);
  replace(Where, "");
}

std::string BodyText::lines(ArrayRef<std::string> Lines,
                            StringRef Indentation) const {
  std::string Text;
  for (const std::string &Line : Lines)
    Text += (Source.detectEOL() + Indentation + Line).str();
  return Text;
}

std::string BodyText::indented(StringRef Passage) const {
  // White space is part of a raw string, and of a literal that is continued.
  if (Passage.contains("R\"") || Passage.contains("\\\n") ||
      Passage.contains("\\\r"))
    return Passage.str();
  std::string Text;
  for (const char C : Passage) {
    if (!Text.empty() && Text.back() == '\n' && !StringRef("\r\n#").contains(C))
      Text += Step;
    Text += C;
  }
  return Text;
}

std::string BodyText::text(Span Where) const {
  std::string Text;
  unsigned Next = Where.Begin;
  for (const Change &Made : Changes)
    if (Where.contains(Made.Where)) {
      Text += Source.slice(Next, Made.Where.Begin).str() + Made.Text;
      Next = Made.Where.End;
    }
  return Text + Source.slice(Next, Where.End).str();
}

std::string BodyText::take(Span Where) {
  std::string Text = text(Where);
  std::erase_if(Changes,
                [&](const Change &Made) { return Where.contains(Made.Where); });
  return Text;
}

RewriteResult BodyText::finish(Fix Draft) {
  RewriteResult Result = Edits.finish(std::move(Draft));
  auto *Made = std::get_if<Fix>(&Result);
  if (!Made)
    return Result;
  const auto At = [&](unsigned Offset) {
    return Context.getSourceManager().getComposedLoc(File, Offset);
  };
  std::vector<Edit> &All = Made->Edits;
  for (const auto &[Where, Text] : Changes) {
    if (All.empty() || All.back().Range.getEnd() != At(Where.Begin))
      All.push_back(
          {CharSourceRange::getCharRange(At(Where.Begin), At(Where.End))});
    All.back().Range.setEnd(At(Where.End));
    All.back().Text += Text;
  }
  return Result;
}

} // namespace cudalint
