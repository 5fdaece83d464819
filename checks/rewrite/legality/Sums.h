#ifndef CUDALINT_CHECKS_REWRITE_LEGALITY_SUMS_H
#define CUDALINT_CHECKS_REWRITE_LEGALITY_SUMS_H

#include "clang/AST/Expr.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace cudalint {

/// One of the things that an index adds up.
struct Addend {
  const clang::Expr *Value = nullptr;
  bool Subtracted = false;
};

/// Takes `a + b - c` apart, through parentheses and casts. A local variable for
/// which `LookInto` holds is replaced by what it was initialized with, provided
/// that neither it nor anything in that changes or is hidden in `Holder`.
llvm::SmallVector<Addend>
addendsOf(const clang::Expr *Sum, const clang::FunctionDecl *Holder,
          llvm::function_ref<bool(const clang::Expr *)> LookInto);

/// Takes `a * b * c` apart.
llvm::SmallVector<const clang::Expr *> factorsOf(const clang::Expr *Product);

/// Joins the texts of addends. Empty if there are none.
std::string spellSum(llvm::ArrayRef<std::pair<std::string, bool>> Addends);

} // namespace cudalint

#endif
