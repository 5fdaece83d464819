#ifndef CUDALINT_CHECKS_REWRITE_ROWTILES_H
#define CUDALINT_CHECKS_REWRITE_ROWTILES_H

#include "checks/rewrite/Callers.h"
#include "checks/rewrite/RowLoops.h"

namespace cudalint {

/// How the rows of one loop pass through shared memory.
struct RowTiles {
  struct Row {
    const RowLoop::Stream *Stream = nullptr;
    /// Its address at the loop's head, as source.
    std::string Address;
    /// As written in the kernel.
    std::string Type;
    int64_t Size = 0;
    bool Loaded = false, Stored = false;
    /// Which of the kernel's tiles of that type it uses.
    unsigned Tile = 0;
  };

  const RowLoop *Loop = nullptr;
  std::vector<Row> Rows;
  /// Buffers that have to be distinct, and are not known to be.
  std::vector<std::pair<const Term *, const Term *>> AssumedDistinct;
  /// Why a row, or all of them, had to be left in global memory.
  std::string Reason;
};

RowTiles planTiles(const RowLoop &Loop, const Kernel &Instance,
                   const Callers &Launches, Program &Unit);

} // namespace cudalint

#endif
