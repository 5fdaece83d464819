#ifndef CUDALINT_TOOL_LOAD_TEXT_RAWTOKENS_H
#define CUDALINT_TOOL_LOAD_TEXT_RAWTOKENS_H

#include "clang/Basic/TokenKinds.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"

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
/// Hands them over up to one semicolon at a time, and cuts what is longer than
/// any statement, such as a table of data, so that memory is bounded.
void forEachRawStatement(
    llvm::StringRef Text,
    llvm::function_ref<void(llvm::ArrayRef<RawToken>)> Visit);

/// How far to look for the other end of a launch or of a kernel's head.
constexpr size_t MaxTokensSearched = 2000;

/// A quick test that spares most files the lexer.
bool mayHoldLaunch(llvm::StringRef Text);

/// Whether a launch's `<<<`, spaced or not, begins at `Index`.
bool opensLaunch(llvm::ArrayRef<RawToken> Tokens, size_t Index);

} // namespace cudalint

#endif
