#ifndef CUDALINT_TOOL_LOAD_RAWTOKENS_H
#define CUDALINT_TOOL_LOAD_RAWTOKENS_H

#include "clang/Basic/TokenKinds.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include <vector>

namespace cudalint {

/// A token of text that has not been preprocessed.
struct RawToken {
  clang::tok::TokenKind Kind;
  /// Points into the text that was lexed.
  llvm::StringRef Text;
  bool StartsLine;
  bool InDirective;

  bool is(clang::tok::TokenKind Other) const { return Kind == Other; }
  bool isWord() const { return is(clang::tok::raw_identifier); }
};

/// Lexes `Text`, without its comments. `<` and `>` are always single tokens.
std::vector<RawToken> rawTokens(llvm::StringRef Text);

/// A quick test that spares most files the lexer.
bool mayHoldLaunch(llvm::StringRef Text);

/// Whether a launch's `<<<`, spaced or not, begins at `Index`.
bool opensLaunch(llvm::ArrayRef<RawToken> Tokens, size_t Index);

} // namespace cudalint

#endif
