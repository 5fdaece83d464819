#ifndef CUDALINT_CHECKS_ANALYSIS_AST_SOURCE_H
#define CUDALINT_CHECKS_ANALYSIS_AST_SOURCE_H

#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"
#include <string>

namespace cudalint {

/// Whether a declaration comes from a system header or from the compiler.
bool isLibrary(const clang::Decl *Declaration);

/// The same, or from a library of small vectors, of which projects keep copies
/// in their own trees.
bool isOthersCode(const clang::Decl *Declaration);

/// Clang adds CUDA's attributes to any lambda and to what is constant.
template <class Attribute> bool isWritten(const clang::Decl *Declaration) {
  return Declaration->hasAttr<Attribute>() &&
         !Declaration->getAttr<Attribute>()->isImplicit();
}

/// The function's plain name, or "" for operators, constructors and null.
llvm::StringRef nameOf(const clang::FunctionDecl *Function);

/// The outermost named namespace around a declaration, or "".
llvm::StringRef namespaceOf(const clang::Decl *Declaration);

/// The definition as written: for an instantiation, its template's.
const clang::FunctionDecl *writtenForm(const clang::FunctionDecl *Function);

/// Looks through temporaries, conversions and copies.
const clang::Expr *withoutCopies(const clang::Expr *E);

/// The name that an expression is or copies, if that is all it does.
const clang::DeclRefExpr *nameCopiedBy(const clang::Expr *E);

/// The variable of `nameCopiedBy`, or null.
const clang::VarDecl *variableNamedBy(const clang::Expr *E);

/// The grid, the block, the shared bytes and the stream.
llvm::ArrayRef<const clang::Expr *>
configurationOf(const clang::CUDAKernelCallExpr *Launch);

/// Where to report a token: where it is written if that is in a macro's
/// argument, else where the macro is used.
clang::SourceLocation placeOf(clang::SourceLocation Location,
                              const clang::ASTContext &Context);

/// An expression as written, on one line.
std::string textOf(const clang::Expr *Expression,
                   const clang::ASTContext &Context);

/// A type as a user would write it, without qualifiers.
std::string textOf(clang::QualType Type, const clang::ASTContext &Context);

} // namespace cudalint

#endif
