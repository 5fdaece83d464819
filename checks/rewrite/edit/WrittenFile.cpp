#include "checks/rewrite/edit/WrittenFile.h"
#include "checks/analysis/Program.h"
#include "checks/rewrite/edit/Editor.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace cudalint {

StringRef wordOf(const Token &T) {
  if (T.is(tok::raw_identifier))
    return T.getRawIdentifier();
  const IdentifierInfo *Name = T.getIdentifierInfo();
  return Name ? Name->getName() : "";
}

std::optional<Parentheses> parenthesesAround(ArrayRef<Token> Tokens,
                                             size_t Index) {
  unsigned Commas = 0;
  for (int Depth = 0; Index-- > 0;) {
    const Token &T = Tokens[Index];
    Depth += T.is(tok::r_paren) - T.is(tok::l_paren);
    if (Depth < 0)
      return Parentheses{Index, Commas};
    if (Depth == 0 && T.isOneOf(tok::semi, tok::l_brace, tok::r_brace))
      break;
    Commas += Depth == 0 && T.is(tok::comma);
  }
  return std::nullopt;
}

std::pair<SmallVector<ArrayRef<Token>>, size_t>
splitCall(ArrayRef<Token> Tokens) {
  SmallVector<ArrayRef<Token>> Arguments;
  if (Tokens.size() < 3 || Tokens[1].isNot(tok::l_paren))
    return {};
  for (size_t I = 2, Start = 2, Depth = 1; I < Tokens.size(); ++I) {
    Depth += Tokens[I].is(tok::l_paren) - Tokens[I].is(tok::r_paren);
    if (Depth == 0 || (Depth == 1 && Tokens[I].is(tok::comma))) {
      Arguments.push_back(Tokens.slice(Start, I - Start));
      Start = I + 1;
    }
    if (Depth == 0)
      return {Arguments, I + 1};
  }
  return {};
}

static bool continuesConditional(const LogicalLine &Line) {
  return Line.Directive.starts_with("el");
}

WrittenFile::WrittenFile(FileID File, const ASTContext &Context)
    : Start(Context.getSourceManager().getLocForStartOfFile(File)),
      Buffer(Context.getSourceManager().getBufferData(File)),
      Tokens(rawTokens(
          {Start, Context.getSourceManager().getLocForEndOfFile(File)},
          Context)),
      Lines(linesOf(File, Context)) {
  for (const Token &T : Tokens)
    if (T.is(tok::raw_identifier))
      Words[T.getRawIdentifier()].push_back(T.getLocation());
  const LogicalLine *Open = nullptr;
  for (const LogicalLine &Line : Lines) {
    if (Open && (continuesConditional(Line) || Line.Directive == "endif"))
      Open = Openers[Open - Lines.data()];
    Openers.push_back(Open);
    if (continuesConditional(Line) || Line.Directive.starts_with("if"))
      Open = &Line;
  }
}

SourceLocation WrittenFile::startOf(const LogicalLine &Line) const {
  return Start.getLocWithOffset(
      static_cast<int>(Line.Text.begin() - Buffer.begin()));
}

size_t WrittenFile::indexOf(SourceLocation Place) const {
  return llvm::partition_point(
             Tokens, [&](const Token &T) { return T.getLocation() < Place; }) -
         Tokens.begin();
}

ArrayRef<Token> WrittenFile::tokens(const LogicalLine &Line) const {
  const SourceLocation First = startOf(Line);
  return tokens()
      .take_front(
          indexOf(First.getLocWithOffset(static_cast<int>(Line.Text.size()))))
      .drop_front(indexOf(First));
}

const LogicalLine &WrittenFile::lineAt(SourceLocation Place) const {
  return *std::prev(
      std::partition_point(Lines.begin() + 1, Lines.end(),
                           [&](const auto &L) { return startOf(L) <= Place; }));
}

ArrayRef<SourceLocation> WrittenFile::mentionsOf(StringRef Word) const {
  const auto Found = Words.find(Word);
  return Found == Words.end() ? ArrayRef<SourceLocation>()
                              : ArrayRef(Found->second);
}

SmallVector<ArrayRef<Token>> WrittenFile::definitionsOf(StringRef Name) const {
  SmallVector<ArrayRef<Token>> Definitions;
  for (const SourceLocation Mention : mentionsOf(Name))
    if (const LogicalLine &Line = lineAt(Mention); Line.Directive == "define")
      if (const auto Rest = tokens(Line).drop_front(2);
          !Rest.empty() && Rest.front().getLocation() == Mention)
        Definitions.push_back(Rest);
  return Definitions;
}

bool WrittenFile::isGuard(const LogicalLine *Condition) const {
  if (Condition == &Lines.back() || Condition[1].Directive != "define" ||
      hasAlternative(Condition))
    return false;
  const ArrayRef<Token> Test = tokens(*Condition), Next = tokens(Condition[1]);
  return Next.size() > 2 &&
         (Condition->Directive == "ifndef" || Condition->Text.contains('!')) &&
         any_of(Test,
                [&](const Token &T) { return wordOf(T) == wordOf(Next[2]); });
}

SmallVector<const LogicalLine *>
WrittenFile::conditionsAt(SourceLocation Place) const {
  SmallVector<const LogicalLine *> Conditions;
  if (Lines.empty())
    return Conditions;
  for (const LogicalLine *Line = &lineAt(Place);
       (Line = Openers[Line - Lines.data()]);)
    if (!isGuard(Line))
      Conditions.push_back(Line);
  return Conditions;
}

bool WrittenFile::hasAlternative(const LogicalLine *Condition) const {
  return continuesConditional(*Condition) ||
         any_of(lines()
                    .drop_front(Condition - Lines.data())
                    .take_while([&](const LogicalLine &Line) {
                      return Line.Depth >= Condition->Depth;
                    }),
                [&](const LogicalLine &Line) {
                  return Line.Depth == Condition->Depth &&
                         continuesConditional(Line);
                });
}

bool WrittenFile::isBuiltWith(SourceLocation Other,
                              SourceLocation Place) const {
  const auto Given = conditionsAt(Place);
  return lineAt(Other).Directive.empty() &&
         llvm::all_of(conditionsAt(Other), [&](const LogicalLine *Needed) {
           return llvm::is_contained(Given, Needed);
         });
}

WrittenFiles::WrittenFiles(Program &Unit) : Context(Unit.context()) {}

const WrittenFile &WrittenFiles::at(SourceLocation Place) {
  const FileID File =
      Context.getSourceManager().getDecomposedExpansionLoc(Place).first;
  return Files.try_emplace(File, File, Context).first->second;
}

} // namespace cudalint
