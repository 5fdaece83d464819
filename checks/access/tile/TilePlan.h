#ifndef CUDALINT_CHECKS_ACCESS_TILE_TILEPLAN_H
#define CUDALINT_CHECKS_ACCESS_TILE_TILEPLAN_H

#include "checks/access/tile/BackwardSlice.h"

namespace cudalint {

/// An access that goes through a tile.
struct TiledAccess {
  const Access *Subject = nullptr;
  /// What the tile's cell replaces: the access's site, or an `__ldg` of it.
  const clang::Expr *Moved = nullptr;
  BackwardSlice Steps;
};

/// A block whose loads are made before its statements, and its stores after.
struct TiledScope {
  /// The kernel's body or a loop's.
  const clang::Stmt *Block = nullptr;
  /// The index of the statement before which the loads go.
  unsigned First = 0;
  /// Whether the block may have touched memory before it comes to the loads.
  bool FollowsWork = false;
  std::vector<TiledAccess> Loads, Stores;
};

/// Finds places, which every thread reaches, to move accesses to. What that
/// assumes goes into `Draft`, and what stands in the way is refused through
/// `Edits`.
std::vector<TiledScope> planTiles(Program &Unit, const TracedBody &Code,
                                  llvm::ArrayRef<const Access *> Accesses,
                                  Fix &Draft, Editor &Edits);

} // namespace cudalint

#endif
