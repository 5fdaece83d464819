// A file as it is written, with the branches that this build skips.

#ifndef CUDALINT_CHECKS_REWRITE_EDIT_WRITTENFILE_H
#define CUDALINT_CHECKS_REWRITE_EDIT_WRITTENFILE_H

#include "checks/rewrite/edit/LogicalLines.h"
#include "clang/Lex/Token.h"
#include <map>

namespace cudalint {

class Program;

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

class WrittenFile {
public:
  WrittenFile(clang::FileID File, const clang::ASTContext &Context);

  llvm::ArrayRef<clang::Token> tokens() const { return Tokens; }
  llvm::ArrayRef<clang::Token> tokens(const LogicalLine &Line) const;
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

  /// The `#if`, `#elif` and `#else` lines that a place depends on. A test that
  /// only keeps something from being defined twice is none.
  llvm::SmallVector<const LogicalLine *>
  conditionsAt(clang::SourceLocation Place) const;
  /// Whether one of those is part of a conditional with several branches.
  bool hasAlternative(const LogicalLine *Condition) const;
  /// Whether `Other` is code that every build compiles which compiles `Place`.
  bool isBuiltWith(clang::SourceLocation Other,
                   clang::SourceLocation Place) const;

private:
  clang::SourceLocation startOf(const LogicalLine &Line) const;
  bool isGuard(const LogicalLine *Condition) const;

  clang::SourceLocation Start;
  llvm::StringRef Buffer;
  std::vector<clang::Token> Tokens;
  std::vector<LogicalLine> Lines;
  /// For each line, the directive that opens its branch, or null.
  std::vector<const LogicalLine *> Openers;
  llvm::StringMap<std::vector<clang::SourceLocation>> Words;
};

/// The files of a unit, each read on first use. Get it from `Program::memo`.
class WrittenFiles {
public:
  explicit WrittenFiles(Program &Unit);

  /// The file that a place is in, or its macro is used in.
  const WrittenFile &at(clang::SourceLocation Place);

private:
  const clang::ASTContext &Context;
  std::map<clang::FileID, WrittenFile> Files;
};

} // namespace cudalint

#endif
