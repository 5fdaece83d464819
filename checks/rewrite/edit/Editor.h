#ifndef CUDALINT_CHECKS_REWRITE_EDIT_EDITOR_H
#define CUDALINT_CHECKS_REWRITE_EDIT_EDITOR_H

#include "checks/analysis/ast/WrittenFile.h"
#include "checks/rewrite/edit/Fix.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Stmt.h"
#include "llvm/ADT/StringSet.h"

namespace cudalint {

/// A statement's range, with the semicolon that ends it.
clang::SourceRange statementRange(const clang::Stmt *S,
                                  const clang::ASTContext &Context);

/// Collects the edits of one fix. Code that cannot be edited, such as part of a
/// macro's body, turns the fix into a refusal.
class Editor {
public:
  explicit Editor(const clang::ASTContext &Context) : Context(Context) {}

  /// The source of a range of tokens.
  std::string text(clang::SourceRange Range);
  std::string text(const clang::Stmt *S) { return text(S->getSourceRange()); }

  void replace(clang::SourceRange Range, std::string Text);
  void insertBefore(clang::SourceLocation Token, std::string Text);
  void insertAfter(clang::SourceLocation Token, std::string Text);
  void replaceCharacters(clang::CharSourceRange Range, std::string Text) {
    add(Range, std::move(Text));
  }
  /// At a character of a file, which need not start a token.
  void insertAt(clang::SourceLocation Character, std::string Text) {
    add(clang::CharSourceRange::getCharRange(Character, Character),
        std::move(Text));
  }
  /// Adds statements at the top of a block, indented like its first one.
  void prepend(const clang::CompoundStmt *Block,
               llvm::ArrayRef<std::string> Lines);

  /// The white space at the start of a location's line.
  std::string indentation(clang::SourceLocation Location) const;
  /// One level of indentation in a function's body.
  std::string indentationUnit(const clang::FunctionDecl *Function) const;
  /// The line ending of a location's file.
  llvm::StringRef newline(clang::SourceLocation Location) const;

  /// `Wanted`, or that with a number, such that it hides nothing that `Scope`
  /// uses and is no macro.
  std::string freshName(llvm::StringRef Wanted, const clang::Decl *Scope);

  /// Makes the result a refusal. The first reason is kept.
  void refuse(std::string Reason);
  bool refused() const { return !Failure.empty(); }
  /// `Draft` with the edits, or the refusal.
  RewriteResult finish(Fix Draft);

private:
  clang::CharSourceRange inFile(clang::SourceRange Range);
  void add(clang::CharSourceRange Range, std::string Text);

  const clang::ASTContext &Context;
  std::vector<Edit> Edits;
  llvm::StringSet<> Taken;
  std::string Failure;
};

} // namespace cudalint

#endif
