#ifndef CUDALINT_CHECKS_REWRITE_PASSAGE_H
#define CUDALINT_CHECKS_REWRITE_PASSAGE_H

#include "checks/rewrite/Editor.h"
#include <map>

namespace cudalint {

/// A copy of a stretch of source with parts of it replaced, for a rewrite that
/// moves code. What cannot be copied makes the editor refuse.
class Passage {
public:
  Passage(clang::SourceRange Range, Editor &Edits,
          const clang::ASTContext &Context);

  void replace(clang::SourceRange Part, std::string Text);
  /// Takes a statement out, with its line if nothing else is on it.
  void erase(clang::SourceRange Statement);
  /// `Deeper` goes before every line but the first.
  std::string text(llvm::StringRef Deeper = "") const;

private:
  clang::CharSourceRange inFile(clang::SourceRange Range) const;

  Editor &Edits;
  const clang::ASTContext &Context;
  clang::CharSourceRange Whole;
  /// By offset into the passage: the length replaced, and by what.
  std::map<size_t, std::pair<size_t, std::string>> Replacements;
};

/// A statement's range, with the semicolon that ends it.
clang::SourceRange statementRange(const clang::Stmt *S,
                                  const clang::ASTContext &Context);

/// One level of indentation in a function's body.
std::string indentationUnit(const clang::FunctionDecl *Function,
                            const Editor &Edits);

/// Puts a helper function before the first declaration of a file that holds a
/// kernel, unless the file has it. `Source` is indented by two spaces a level.
void addHelper(llvm::StringRef Name, llvm::StringRef Source,
               const clang::FunctionDecl *Kernel, Editor &Edits);

} // namespace cudalint

#endif
