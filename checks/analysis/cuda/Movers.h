// The device functions of libraries that move a run of memory for a thread.

#ifndef CUDALINT_CHECKS_ANALYSIS_CUDA_MOVERS_H
#define CUDALINT_CHECKS_ANALYSIS_CUDA_MOVERS_H

#include "clang/AST/Decl.h"

namespace cudalint {

/// How a library's function reaches memory.
enum class Mover : uint8_t {
  /// The access is written in the user's code.
  None,
  /// As its own code says.
  Library,
  /// A byte at a time, as nvcc does for `memcpy` and `memset`.
  Bytes,
  /// In pieces as wide as the run allows, as `memcpy_async` does.
  Wide,
  /// Each thread has consecutive items of a tile, and moves them one by one.
  Blocked,
  /// Neighbouring threads have neighbouring items of a tile.
  Striped,
};

/// A copy or a fill, with the positions of its arguments.
struct RunMove {
  Mover Moves = Mover::Bytes;
  unsigned To = 0;
  std::optional<unsigned> From;
  unsigned Bytes = 2;
};

std::optional<RunMove> runMoveOf(const clang::FunctionDecl *Function);

/// One of CUB's loads or stores for a block or a warp. The pointer to the tile
/// is followed by the thread's array of items.
struct TileMove {
  Mover Moves = Mover::Blocked;
  bool Stores = false;
  /// 1 where the caller passes the thread's rank first.
  unsigned Pointer = 0;
  /// How many threads share the tile. Zero for the whole block.
  int64_t Threads = 0;
};

std::optional<TileMove> tileMoveOf(const clang::FunctionDecl *Function);

} // namespace cudalint

#endif
