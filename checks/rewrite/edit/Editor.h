// Every fix is written through an `Editor`. Beside it stand `Style`, which
// makes new lines look like the file's own, `Statements` and `Placement`, which
// find their places, and `Spelling`, which writes types and operands.

#ifndef CUDALINT_CHECKS_REWRITE_EDIT_EDITOR_H
#define CUDALINT_CHECKS_REWRITE_EDIT_EDITOR_H

#include "checks/analysis/ast/WrittenFile.h"
#include "checks/rewrite/edit/Fix.h"
#include "clang/AST/Stmt.h"
#include "llvm/ADT/StringSet.h"

namespace cudalint {

/// A statement's range, with the semicolon that ends it.
clang::SourceRange statementRange(const clang::Stmt *S,
                                  const clang::ASTContext &Context);

/// Characters of one file, without the one at `End`.
struct Span {
  clang::SourceLocation Begin, End;

  bool contains(Span Other) const {
    return Begin <= Other.Begin && Other.End <= End;
  }
  /// An insertion overlaps only what lies on both sides of it.
  bool overlaps(Span Other) const {
    return Begin < Other.End && Other.Begin < End;
  }
  bool operator==(const Span &) const = default;
};

/// Collects the edits of one fix. Code that cannot be edited, such as part of a
/// macro's body, and edits that overlap turn the fix into a refusal. From then
/// on nothing has an effect, and spans and texts mean nothing.
class Editor {
public:
  struct Change {
    Span Where;
    std::string Text;
  };

  explicit Editor(const clang::ASTContext &Context) : Context(Context) {}
  /// For a copy of some code that gets edits of its own. What it refuses, this
  /// editor does.
  Editor scratch();

  Span spanOf(clang::SourceRange Range);
  Span spanOf(const clang::Stmt *S) { return spanOf(S->getSourceRange()); }
  /// With the semicolon that ends it.
  Span statement(const clang::Stmt *S) {
    return spanOf(statementRange(S, Context));
  }
  /// Refuses a function whose body is not all written where it stands.
  void requireOwnText(const clang::FunctionDecl *Function);

  /// The source of a range of tokens, as it is written.
  std::string text(clang::SourceRange Range);
  std::string text(const clang::Stmt *S) { return text(S->getSourceRange()); }
  /// With the changes so far.
  std::string revised(Span Where) const;
  std::string revised(const clang::Stmt *S) { return revised(spanOf(S)); }
  /// Also forgets the changes, for a passage that is to be moved.
  std::string take(Span Where);

  // A macro may use its argument twice, and templates share their source, so
  // these three take the same edit twice for one.
  void replace(clang::SourceRange Range, std::string Text);
  void insertBefore(clang::SourceLocation Token, std::string Text);
  void insertAfter(clang::SourceLocation Token, std::string Text);

  /// At a character of a file, after what has been inserted there.
  void insertAt(clang::SourceLocation Character, std::string Text);
  /// Drops the changes that lie within the span.
  void overwrite(Span Where, std::string Text);
  /// Takes the line too, if nothing else is on it.
  void remove(Span Where);
  /// Adds the edits of another fix. Those that are here already count once.
  void include(const Fix &Other);
  /// In the order of the source.
  llvm::ArrayRef<Change> changes() const { return Changes; }

  /// The white space at the start of a location's line.
  std::string indentation(clang::SourceLocation Location) const;
  /// The line ending of a location's file.
  llvm::StringRef newline(clang::SourceLocation Location) const;
  /// The text from a character to the end of its line.
  llvm::StringRef restOfLine(clang::SourceLocation Character) const;
  /// Whether no more than a comment is left on a character's line.
  bool endsLine(clang::SourceLocation Character) const;
  /// The end of the line if so, and else the character.
  clang::SourceLocation endOfLine(clang::SourceLocation Character) const;

  /// `Wanted`, or that with a number, such that it hides nothing that `Scope`
  /// uses and is no macro.
  std::string freshName(llvm::StringRef Wanted, const clang::Decl *Scope);

  const clang::ASTContext &context() const { return Context; }

  /// Makes the result a refusal. The first reason is kept.
  void refuse(std::string Reason);
  void refuseInMacro() { refuse("the code to change is inside a macro"); }
  bool refused() const { return !whyRefused().empty(); }
  const std::string &whyRefused() const;
  /// `Draft` with the edits, or the refusal.
  RewriteResult finish(Fix Draft);

private:
  void add(Span Where, std::string Text);
  void addOnce(Span Where, std::string Text);

  const clang::ASTContext &Context;
  /// The editor that this is a scratch copy of, if any.
  Editor *Owner = nullptr;
  std::vector<Change> Changes;
  llvm::StringSet<> Taken;
  std::string Failure;
};

} // namespace cudalint

#endif
