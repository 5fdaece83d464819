// Where a fix puts the definitions that it needs.

#ifndef CUDALINT_CHECKS_REWRITE_EDIT_PLACEMENT_H
#define CUDALINT_CHECKS_REWRITE_EDIT_PLACEMENT_H

#include "checks/rewrite/edit/Editor.h"

namespace cudalint {

/// Where a declaration begins in its file, with its template head and
/// attributes.
clang::SourceLocation startOf(const clang::Decl *Declaration);

/// The start of the comment lines right above the declaration at `Start`.
clang::SourceLocation aboveComments(clang::SourceLocation Start,
                                    const clang::SourceManager &Sources);

/// Device code that a fix adds to a file. The build makes `NAME.cuh.inc`, a
/// string, of each `NAME.cuh` in a layer's folder, less its opening comment.
struct Helper {
  /// What it declares, separated by spaces.
  llvm::StringLiteral Names;
  /// Within an include guard, and indented by two spaces a level.
  llvm::StringLiteral Source;

  llvm::StringRef guard() const {
    return Source.split(' ').second.split('\n').first;
  }
};

/// Defines a helper above the first device code that is compiled exactly when
/// `User` is, so that all fixes there share one edit. Each file gets its own,
/// under `#ifndef`, so that headers can be included alone or together.
void addHelper(const Helper &Added, const clang::FunctionDecl *User,
               Editor &Edits);

} // namespace cudalint

#endif
