#ifndef CUDALINT_CHECKS_ACCESS_ROWS_FIRSTLANE_H
#define CUDALINT_CHECKS_ACCESS_ROWS_FIRSTLANE_H

#include "checks/access/rows/RowLoops.h"
#include "checks/rewrite/edit/Editor.h"
#include "checks/rewrite/legality/TracedBody.h"

namespace cudalint {

/// What only the first of a row's lanes does: the stores outside the loops that
/// they share out, and adding their sums to memory. The lanes need to wait for
/// each other only where the others use that memory too.
class FirstLane {
public:
  struct Store {
    const clang::Expr *Statement;
    /// Whether the lanes meet at a barrier there.
    bool WaitsBefore = false, WaitsAfter = false;
  };

  /// Refuses a store that one lane cannot make for all.
  FirstLane(const TracedBody &Code, llvm::ArrayRef<RowLoop> Shared,
            Editor &Edits);

  llvm::ArrayRef<Store> stores() const { return Stores; }
  /// Whether other lanes read a buffer that is written in these expressions.
  bool concernsOthers(llvm::ArrayRef<const clang::Expr *> Writers) const;

private:
  bool isIn(llvm::ArrayRef<const clang::Expr *> Parts, const Access &A) const;
  void placeBarriers();

  const TracedBody &Code;
  std::vector<Store> Stores;
  /// The loads that the other lanes make too.
  std::vector<const Access *> Common;
};

} // namespace cudalint

#endif
