// The words that are written in a function and that its AST lacks, and what
// the tokens around each say of it.

#ifndef CUDALINT_CHECKS_ANALYSIS_AST_LOSTWORDS_H
#define CUDALINT_CHECKS_ANALYSIS_AST_LOSTWORDS_H

#include "checks/analysis/ast/ParseRecord.h"
#include "clang/AST/Decl.h"
#include "clang/Lex/Token.h"

namespace cudalint {

/// An identifier, a keyword or the `<<<` of a launch.
struct LostWord {
  /// The function's tokens, or those of the macro's body that it is in.
  llvm::ArrayRef<clang::Token> Tokens;
  size_t Index = 0;
  /// Where it is written in the function, or where its macro is used there.
  clang::SourceLocation Place;
  bool IsMacro = false;

  llvm::StringRef text() const;
  /// The kind of a token nearby. Beyond the ends there are semicolons.
  clang::tok::TokenKind kindAt(ptrdiff_t Distance) const;
  bool isInMacro() const { return Tokens[Index].getLocation() != Place; }
  /// Whether it is a member of something other than `this`.
  bool isMember() const;
  bool isCalled() const;
};

/// The declarations that a word may name in some function.
using NameLookup = llvm::function_ref<llvm::ArrayRef<const clang::NamedDecl *>(
    llvm::StringRef)>;

/// Whether Clang could not make sense of part of an expression. One that only
/// uses a variable with a broken initializer "contains errors", yet is whole.
bool isBroken(const clang::Expr *E);

/// The tokens of a function's body and initializers that the parser was given.
std::vector<clang::Token> parsedTokens(const clang::FunctionDecl *Function,
                                       const ParseRecord &Parse);

/// The words of `Tokens`, and of the project's macros among them, that no
/// error-free part of `Kept` accounts for.
std::vector<LostWord> lostWords(llvm::ArrayRef<clang::Token> Tokens,
                                llvm::ArrayRef<const clang::Stmt *> Kept,
                                clang::Preprocessor &Macros);

/// What code may do to an object that it names.
enum class Effect : uint8_t {
  Reads,
  /// A function gets a copy, and may change what that points to.
  PassesOn,
  Changes,
};

Effect effectOf(const LostWord &Object, NameLookup Lookup);

/// Whether the statement that a word is in tests for equality.
bool isInComparison(const LostWord &Word);

/// Whether an unknown name is used as a check of the last error would be.
bool looksLikeCheck(const LostWord &Name, NameLookup Lookup);

} // namespace cudalint

#endif
