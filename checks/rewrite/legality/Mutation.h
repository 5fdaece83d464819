#ifndef CUDALINT_CHECKS_REWRITE_LEGALITY_MUTATION_H
#define CUDALINT_CHECKS_REWRITE_LEGALITY_MUTATION_H

#include "clang/AST/Decl.h"
#include "llvm/ADT/SetVector.h"

namespace cudalint {

/// Whether a statement may change a variable or any part of it, or lets its
/// address escape. That includes `mutable` members, and changes through a
/// pointer, reference or closure that was made elsewhere in the function.
bool mayChange(const clang::Stmt *Scope, const clang::VarDecl *Variable);

/// Whether a statement names a pointer, reference or closure that may lead to a
/// local variable.
bool isReachedIndirectly(const clang::Stmt *Scope,
                         const clang::VarDecl *Variable);

/// The parameters and local variables that a statement of a function names, and
/// those to which they may lead.
llvm::SetVector<const clang::VarDecl *>
variablesUsedBy(const clang::Stmt *S, const clang::FunctionDecl *Holder);

/// Whether an expression may be evaluated more or less often, and for other
/// values: it changes nothing, and calls only functions that return a formula.
bool isPure(const clang::Expr *E, const clang::ASTContext &Context);

/// Whether a value of the type can lead to another object: it is, or holds, a
/// pointer or a reference. A closure holds what it captures.
bool isIndirect(clang::QualType Type);

} // namespace cudalint

#endif
