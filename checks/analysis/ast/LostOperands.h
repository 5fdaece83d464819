#ifndef CUDALINT_CHECKS_ANALYSIS_AST_LOSTOPERANDS_H
#define CUDALINT_CHECKS_ANALYSIS_AST_LOSTOPERANDS_H

#include "checks/analysis/ast/LostWords.h"
#include "clang/AST/Expr.h"
#include "llvm/ADT/StringMap.h"

namespace cudalint {

/// Turns the lost words of one function into the operands of stand-ins.
class LostOperands {
public:
  explicit LostOperands(const clang::FunctionDecl *Function);

  /// All the variables, fields and functions of that name, in any scope of the
  /// function or around it.
  llvm::ArrayRef<const clang::NamedDecl *> named(llvm::StringRef Name);
  /// Those that a word may mean.
  llvm::ArrayRef<const clang::NamedDecl *> meaningsOf(const LostWord &Word);

  /// An object that may change is added as it is, one that is only read as a
  /// constant, and a pointer that is passed on as its value. A number that may
  /// be tested is also compared with an unknown one.
  void add(const LostWord &Word, llvm::SmallVectorImpl<clang::Expr *> &To);

private:
  void addLocals(const clang::FunctionDecl *Of);
  void addFromScope(const clang::DeclContext *Scope, llvm::StringRef Name,
                    llvm::SmallVectorImpl<const clang::NamedDecl *> &To) const;
  /// Null for a field of another class.
  clang::Expr *refer(const clang::ValueDecl *To, clang::SourceLocation At);
  clang::Expr *selectFields(clang::Expr *Object, const LostWord &Word) const;
  clang::Expr *valueOf(clang::Expr *Object) const;
  void addChangedBy(const clang::FunctionDecl *Callee, clang::SourceLocation At,
                    llvm::SmallVectorImpl<clang::Expr *> &To);

  const clang::FunctionDecl *Function;
  clang::ASTContext &Context;
  llvm::StringMap<llvm::SmallVector<const clang::NamedDecl *, 1>> Locals, Names;
};

} // namespace cudalint

#endif
