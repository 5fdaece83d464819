// Writes steps into padded rows, with one pointer for each row that is used.
//
//   a[y * w + x] += a[y * w + x + 1];
//
//   float *aRow = (float *)((char *)a + y * pitch);
//   aRow[x] += aRow[x + 1];

#ifndef CUDALINT_CHECKS_PITCH_ROWPOINTERS_H
#define CUDALINT_CHECKS_PITCH_ROWPOINTERS_H

#include "checks/rewrite/edit/Fix.h"
#include "clang/AST/Expr.h"

namespace cudalint {

/// A subscript or pointer arithmetic, taken apart into a row and a column.
struct RowStep {
  const clang::Expr *Site = nullptr;
  const clang::FunctionDecl *Holder = nullptr;
  const clang::Expr *Pointer = nullptr;
  /// Such as "const float *".
  std::string Type;
  /// The start of the row, and the expressions that its text copies.
  std::string Row;
  llvm::SmallVector<const clang::Expr *> Inputs;
  /// Addends, and whether each is subtracted.
  llvm::SmallVector<std::pair<std::string, bool>> Column;
};

/// `Base` with a word after it, in its own style: `inRow` or `d_in_row`.
std::string withSuffix(llvm::StringRef Base, llvm::StringRef Word);

/// Rewrites steps that are all written in one function.
RewriteResult writeRowSteps(llvm::ArrayRef<RowStep> Steps);

} // namespace cudalint

#endif
