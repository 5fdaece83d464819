#ifndef CUDALINT_CHECKS_PITCH_FAULTS_UNREADSTRIDES_H
#define CUDALINT_CHECKS_PITCH_FAULTS_UNREADSTRIDES_H

#include "checks/pitch/faults/RowUses.h"

namespace cudalint {

/// A kernel that is given a stride for each of two buffers, and indexes both
/// with one of them.
struct UnreadStride {
  const Kernel *Subject = nullptr;
  const clang::ParmVarDecl *Unread = nullptr;
  /// The kernel's symbols: `Pointer` is indexed with `Stride`, as `Owner` is.
  const Term *Pointer = nullptr, *Owner = nullptr, *Stride = nullptr;
  std::vector<const Access *> Accesses;
  /// A launch, or another kernel's access, that shows whose stride `Unread` is.
  /// Null if the parameters do.
  const clang::Expr *Witness = nullptr;
};

std::vector<UnreadStride> findUnreadStrides(Program &Unit);

} // namespace cudalint

#endif
