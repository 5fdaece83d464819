// Where a fix puts the definitions that it needs.

#ifndef CUDALINT_CHECKS_REWRITE_PLACEMENT_H
#define CUDALINT_CHECKS_REWRITE_PLACEMENT_H

#include "checks/rewrite/Editor.h"

namespace cudalint {

/// Where a declaration begins in its file, with its template head and
/// attributes.
clang::SourceLocation startOf(const clang::Decl *Declaration);

/// The start of the comment lines right above the declaration at `Start`.
clang::SourceLocation aboveComments(clang::SourceLocation Start,
                                    const clang::SourceManager &Sources);

/// Whether the `#if`s between two places of a file leave the second in the
/// branch that the first is in. With `MayNest`, also in a branch inside that.
bool inSameBranch(clang::SourceRange Between, bool MayNest,
                  const clang::ASTContext &Context);

/// Inserts whole lines before the first device code of the file of `User`, so
/// that the fixes of all its kernels share one edit.
std::optional<Edit> beforeDeviceCode(const clang::FunctionDecl *User,
                                     std::string Text, Editor &Edits);

/// Whether the file of `User` has a block under `#ifndef Guard` above it.
bool hasGuardedBlock(llvm::StringRef Guard, const clang::FunctionDecl *User);

/// Defines a device function that a kernel is to call. Each file gets its own,
/// under `#ifndef Guard`, so that headers can be included alone or together.
/// `Source` is indented by two spaces a level.
void addHelper(llvm::StringRef Name, llvm::StringRef Guard,
               llvm::StringRef Source, const clang::FunctionDecl *Kernel,
               Editor &Edits);

} // namespace cudalint

#endif
