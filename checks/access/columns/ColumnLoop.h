#ifndef CUDALINT_CHECKS_ACCESS_COLUMNS_COLUMNLOOP_H
#define CUDALINT_CHECKS_ACCESS_COLUMNS_COLUMNLOOP_H

#include "checks/rewrite/edit/Editor.h"
#include "checks/rewrite/legality/TracedBody.h"

namespace cudalint {

/// A kernel as a loop in which a block's threads gather something from one
/// column, with the statements before it and after it.
struct ColumnLoop {
  const clang::Stmt *Statement = nullptr;
  /// Declarations that hold for all blocks and threads.
  std::vector<const clang::Stmt *> Common;
  /// The other declarations before the loop, and tests that end a whole block.
  std::vector<const clang::Stmt *> Setup;
  std::vector<const clang::Stmt *> After;
  /// What the loop leaves for the code after it.
  std::vector<const clang::VarDecl *> Results;

  /// Those of `Setup` that some statements need.
  std::vector<const clang::Stmt *>
  neededBy(llvm::ArrayRef<const clang::Stmt *> Users) const;
};

/// Whether a block's threads walk down a column at an access, and the next
/// block has the next column.
bool walksColumn(const Access &A, Terms &T);

/// The loop around an access. Refuses through `Edits` unless another thread can
/// run it, and the block can then do the rest several times over.
ColumnLoop findColumnLoop(Program &Unit, const Kernel &Subject,
                          const TracedBody &Code, const Access &Inner,
                          Editor &Edits);

} // namespace cudalint

#endif
