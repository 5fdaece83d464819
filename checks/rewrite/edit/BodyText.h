#ifndef CUDALINT_CHECKS_REWRITE_EDIT_BODYTEXT_H
#define CUDALINT_CHECKS_REWRITE_EDIT_BODYTEXT_H

#include "checks/rewrite/edit/Editor.h"

namespace cudalint {

/// A function's body under revision. Unlike `Editor`, it can give a passage
/// back with the changes in it, to be moved, copied or indented.
class BodyText {
public:
  /// Offsets in the function's file.
  struct Span {
    unsigned Begin = 0;
    unsigned End = 0;

    bool contains(Span Other) const {
      return Begin <= Other.Begin && Other.End <= End;
    }
    bool operator==(const Span &) const = default;
  };

  /// Whatever cannot be edited is refused through `Edits`.
  BodyText(const clang::FunctionDecl *Function, Editor &Edits);

  Span spanOf(clang::SourceRange Range);
  Span spanOf(const clang::Stmt *S) { return spanOf(S->getSourceRange()); }
  /// With the semicolon that ends it.
  Span statement(const clang::Stmt *S);
  /// The end of the line, if only a comment is left on it. Else `Offset`.
  unsigned endOfLine(unsigned Offset) const;
  /// One level of indentation.
  const std::string &step() const { return Step; }

  /// Drops the changes that lie within the span.
  void replace(Span Where, std::string Text);
  void insert(unsigned Offset, std::string Text);
  /// Takes the line too, if nothing else is on it.
  void remove(Span Where);
  /// Each of the lines, after a line break and the indentation.
  std::string lines(llvm::ArrayRef<std::string> Lines,
                    llvm::StringRef Indentation) const;
  /// A passage with all but its first line one level deeper.
  std::string indented(llvm::StringRef Passage) const;

  /// With the changes so far.
  std::string text(Span Where) const;
  std::string text(const clang::Stmt *S) { return text(spanOf(S)); }
  /// Also forgets the changes, for a passage that is to be replaced whole.
  std::string take(Span Where);

  RewriteResult finish(Fix Draft);

private:
  struct Change {
    Span Where;
    std::string Text;
  };

  const clang::ASTContext &Context;
  Editor &Edits;
  clang::FileID File;
  llvm::StringRef Source;
  std::string Step;
  /// In the order of the file.
  std::vector<Change> Changes;
};

} // namespace cudalint

#endif
