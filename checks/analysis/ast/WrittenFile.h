// A file as it is written: macros are not expanded, and the branches that this
// build skips are there. Each file is lexed once.

#ifndef CUDALINT_CHECKS_ANALYSIS_AST_WRITTENFILE_H
#define CUDALINT_CHECKS_ANALYSIS_AST_WRITTENFILE_H

#include "clang/AST/ASTContext.h"
#include "clang/Lex/Token.h"

namespace cudalint {

/// The identifier or keyword that a token is, raw or not. Else "".
llvm::StringRef wordOf(const clang::Token &T);

/// The parentheses that a token stands in.
struct Parentheses {
  size_t Open = 0;
  /// How many commas of theirs come before the token.
  unsigned Argument = 0;
};

/// The innermost ones around `Tokens[Index]`, within its statement.
std::optional<Parentheses>
parenthesesAround(llvm::ArrayRef<clang::Token> Tokens, size_t Index);

/// The arguments of the call whose name starts `Tokens`, and its length.
std::pair<llvm::SmallVector<llvm::ArrayRef<clang::Token>>, size_t>
splitCall(llvm::ArrayRef<clang::Token> Tokens);

/// A line that holds a token, with its continuations.
struct LogicalLine {
  /// The directive's name, or "" for code.
  llvm::StringRef Directive;
  llvm::StringRef Text;
  llvm::ArrayRef<clang::Token> Tokens;
  /// How many conditionals are open after it.
  int Depth = 0;
  /// The directive that opens the branch which it lies in, or null.
  const LogicalLine *Opener = nullptr;
  /// It opens a branch that some builds take and others skip. Include guards do
  /// not, nor do tests for the language.
  bool IsChoice = false;

  clang::SourceLocation start() const { return Tokens.front().getLocation(); }
  /// What follows a directive's name.
  llvm::ArrayRef<clang::Token> operands() const { return Tokens.drop_front(2); }
  bool opensConditional() const { return Directive.starts_with("if"); }
  bool continuesConditional() const { return Directive.starts_with("el"); }
  /// The macro that it defines, or "".
  llvm::StringRef definedName() const;
};

class WrittenFile {
public:
  /// The file that a place is in, or its macro is used in.
  static const WrittenFile &at(clang::SourceLocation Place,
                               const clang::ASTContext &Context);

  WrittenFile(clang::FileID File, const clang::ASTContext &Context);
  /// Lines point into it.
  WrittenFile(const WrittenFile &) = delete;

  llvm::ArrayRef<clang::Token> tokens() const { return Tokens; }
  /// The position of the first token that does not start before a place.
  size_t indexOf(clang::SourceLocation Place) const;
  llvm::ArrayRef<LogicalLine> lines() const { return Lines; }
  const LogicalLine &lineAt(clang::SourceLocation Place) const;

  const llvm::StringMap<std::vector<clang::SourceLocation>> &words() const {
    return Words;
  }
  llvm::ArrayRef<clang::SourceLocation> mentionsOf(llvm::StringRef Word) const;
  /// Each `#define` of a name, from the name on.
  llvm::SmallVector<llvm::ArrayRef<clang::Token>>
  definitionsOf(llvm::StringRef Name) const;

  /// The `#if`, `#elif` and `#else` lines that a place lies under, innermost
  /// first.
  llvm::SmallVector<const LogicalLine *>
  branchesAt(clang::SourceLocation Place) const;
  /// Those, less the tests that only keep something from being defined twice.
  llvm::SmallVector<const LogicalLine *>
  conditionsAt(clang::SourceLocation Place) const;
  /// Whether one of those is part of a conditional with several branches.
  bool hasAlternative(const LogicalLine *Condition) const;
  /// Whether `Other` is code that every build compiles which compiles `Place`.
  bool isBuiltWith(clang::SourceLocation Other,
                   clang::SourceLocation Place) const;

private:
  void splitLines(llvm::StringRef Buffer, const clang::SourceManager &Sources);
  void nestBranches();
  bool preventsRedefinition(const LogicalLine *Condition) const;

  std::vector<clang::Token> Tokens;
  std::vector<LogicalLine> Lines;
  llvm::StringMap<std::vector<clang::SourceLocation>> Words;
  llvm::StringMap<llvm::SmallVector<llvm::ArrayRef<clang::Token>>> Definitions;
};

/// The tokens that are written for a range.
llvm::ArrayRef<clang::Token> rawTokens(clang::SourceRange Range,
                                       const clang::ASTContext &Context);

/// The directives that start within a range.
llvm::SmallVector<const LogicalLine *>
directivesIn(clang::SourceRange Range, const clang::ASTContext &Context);

/// Whether a range holds a directive other than `#pragma`.
bool hasPreprocessing(clang::SourceRange Range,
                      const clang::ASTContext &Context);

/// Whether a conditional or an `#include` starts within a range.
bool hasConditional(clang::SourceRange Range, const clang::ASTContext &Context);

/// Whether the `#if`s between two places of a file leave the second in the
/// branch that the first is in. With `MayNest`, also in a branch inside that.
bool inSameBranch(clang::SourceRange Between, bool MayNest,
                  const clang::ASTContext &Context);

/// Whether a build that compiles `Use` may skip `Where`, which may be in a file
/// that is included.
bool isOptional(clang::SourceLocation Where, clang::SourceLocation Use,
                const clang::ASTContext &Context);

/// What a macro stands for, given one of `WrittenFile::definitionsOf`.
llvm::ArrayRef<clang::Token> macroBody(llvm::ArrayRef<clang::Token> Definition);

} // namespace cudalint

#endif
