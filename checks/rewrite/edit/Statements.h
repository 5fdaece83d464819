// Adds statements beside one that is there.

#ifndef CUDALINT_CHECKS_REWRITE_EDIT_STATEMENTS_H
#define CUDALINT_CHECKS_REWRITE_EDIT_STATEMENTS_H

#include "checks/rewrite/edit/Editor.h"

namespace cudalint {

/// Whether a statement is a branch or a loop's body. One that is no block needs
/// braces to get company.
bool isBodyOf(const clang::Stmt *S, const clang::Stmt *Parent);

/// A statement as it is written.
struct WrittenStatement {
  /// Its first and last tokens in the file, the semicolon included.
  clang::SourceRange Range;
  /// The branch or loop whose body it is, without braces. Else null.
  const clang::Stmt *Control = nullptr;
};

/// Puts statements before a statement and after it, on lines of their own if it
/// has its own, and with braces if it needs them.
void surround(const WrittenStatement &Statement,
              llvm::ArrayRef<std::string> Before,
              llvm::ArrayRef<std::string> After, Editor &Edits);

/// Adds statements at the top of a function's body, indented like its first.
void prepend(const clang::FunctionDecl *Function,
             llvm::ArrayRef<std::string> Lines, Editor &Edits);

/// Puts the statements of a function's body from after `Previous`, or from the
/// top, to `Last` into the block that `Opening` leaves open.
void enclose(const clang::FunctionDecl *Function, const clang::Stmt *Previous,
             const clang::Stmt *Last, llvm::ArrayRef<std::string> Opening,
             Editor &Edits);

} // namespace cudalint

#endif
