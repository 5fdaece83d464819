#include "tool/parse/dialect/BracedLaunches.h"
#include "clang/Lex/Preprocessor.h"
#include <utility>

using namespace clang;

namespace cudalint {

void BracedLaunches::watch(Preprocessor &PP, Token &Next) {
  if (Next.is(tok::lesslessless)) {
    ShapesLeft = 2;
    Depth = 0;
    AtStart = true;
    return;
  }
  if (ShapesLeft == 0)
    return;

  const bool IsFirst = std::exchange(AtStart, false);
  if (Next.isOneOf(tok::greatergreatergreater, tok::semi)) {
    ShapesLeft = 0;
  } else if (Next.is(tok::comma) && Depth == 0) {
    AtStart = --ShapesLeft > 0;
  } else if (Next.isOneOf(tok::r_paren, tok::r_brace)) {
    --Depth;
  } else if (Next.isOneOf(tok::l_paren, tok::l_brace)) {
    ++Depth;
    if (IsFirst && Next.is(tok::l_brace)) {
      Token Brace = Next;
      Brace.setFlag(Token::IsReinjected);
      PP.EnterToken(Brace, /*IsReinject=*/true);
      Next.setKind(tok::identifier);
      Next.setIdentifierInfo(PP.getIdentifierInfo("dim3"));
    }
  }
}

} // namespace cudalint
