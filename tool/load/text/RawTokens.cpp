#include "tool/load/text/RawTokens.h"
#include "clang/Basic/LangOptions.h"
#include "clang/Lex/Lexer.h"

using namespace clang;

namespace cudalint {

constexpr size_t MaxStatementTokens = 100'000;

static const LangOptions &lexerOptions() {
  static const LangOptions Options = [] {
    LangOptions Result;
    Result.CPlusPlus = Result.CPlusPlus11 = Result.CPlusPlus14 = true;
    Result.LineComment = Result.RawStringLiterals = true;
    return Result;
  }();
  return Options;
}

void forEachRawStatement(StringRef Text,
                         llvm::function_ref<void(ArrayRef<RawToken>)> Visit) {
  // The lexer needs a null after the last character.
  const std::string Copy = Text.str();
  const char *Begin = Copy.c_str();
  Lexer Lex(SourceLocation(), lexerOptions(), Begin, Begin,
            Begin + Copy.size());
  std::vector<RawToken> Tokens;
  bool InDirective = false;
  for (Token T; Lex.LexFromRawLexer(T), T.isNot(tok::eof);) {
    size_t End = Lex.getBufferLocation() - Begin;
    StringRef Spelling = Text.slice(End - T.getLength(), End);
    if (T.isAtStartOfLine())
      InDirective = T.is(tok::hash);
    RawToken New{T.getKind(), Spelling, T.isAtStartOfLine(), InDirective};
    if (T.isOneOf(tok::lessless, tok::greatergreater)) {
      New.Kind = T.is(tok::lessless) ? tok::less : tok::greater;
      New.Text = Spelling.drop_back();
      Tokens.push_back(New);
      New.Text = Spelling.take_back();
      New.StartsLine = false;
    }
    Tokens.push_back(New);
    if ((T.is(tok::semi) && !InDirective) ||
        (T.is(tok::comma) && Tokens.size() > MaxStatementTokens) ||
        Tokens.size() > 2 * MaxStatementTokens) {
      Visit(Tokens);
      Tokens.clear();
    }
  }
  Visit(Tokens);
}

bool mayHoldLaunch(StringRef Text) {
  for (size_t At = Text.find('<'); At != StringRef::npos;
       At = Text.find('<', At + 1)) {
    StringRef Rest = Text.drop_front(At + 1).ltrim();
    if (Rest.consume_front("<") && Rest.ltrim().starts_with("<"))
      return true;
  }
  return false;
}

bool opensLaunch(ArrayRef<RawToken> Tokens, size_t Index) {
  if (Index == 0 || Index + 3 >= Tokens.size())
    return false;
  for (size_t I = Index; I < Index + 3; ++I)
    if (!Tokens[I].is(tok::less))
      return false;
  // `operator<< <T>` names a specialisation; more chevrons are a merge marker.
  const RawToken &Before = Tokens[Index - 1];
  return Before.Text != "operator" && !Before.is(tok::less) &&
         !Tokens[Index + 3].is(tok::less);
}

} // namespace cudalint
