#ifndef CUDALINT_CHECKS_REWRITE_LEGALITY_INDEXUSES_H
#define CUDALINT_CHECKS_REWRITE_LEGALITY_INDEXUSES_H

#include "checks/analysis/cuda/Intrinsics.h"
#include "checks/rewrite/edit/Editor.h"

namespace cudalint {

/// `threadIdx.x` or the like in the kernel's own text.
struct IndexUse {
  BuiltinAxis Read;
  clang::SourceRange Range;
  clang::SourceLocation AxisName;
  bool InLambda = false;
};

/// For a fix that writes `threadIdx` or `blockDim`: refuses a kernel with a
/// variable of its own under such a name.
void requireBuiltins(const clang::FunctionDecl *Kernel, Editor &Edits);

/// Refuses that too, and a kernel that uses one of the variables as a whole.
std::vector<IndexUse> findIndexUses(const clang::FunctionDecl *Kernel,
                                    Editor &Edits);

} // namespace cudalint

#endif
