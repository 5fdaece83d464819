#ifndef CUDALINT_CHECKS_ACCESS_ROWS_ROWTILES_H
#define CUDALINT_CHECKS_ACCESS_ROWS_ROWTILES_H

#include "checks/access/rows/RowText.h"

namespace cudalint {

/// The rows of one loop that can be moved a piece at a time, ahead of the work
/// on them or after it.
struct RowTiles {
  struct Row {
    const RowLoop::Stream *Stream = nullptr;
    RowAddress Address;
    /// As written in the kernel.
    std::string Type;
    int64_t Size = 0;
    bool Loaded = false, Stored = false;
    /// Which of the kernel's tiles of that type it uses.
    unsigned Tile = 0;
  };

  const RowLoop *Loop = nullptr;
  std::vector<Row> Rows;
  /// Why a row, or all of them, had to be left as they are.
  std::string Reason;
};

RowTiles planTiles(const RowLoop &Loop, const TracedBody &Code,
                   llvm::function_ref<bool(const RowLoop::Stream &)> Suits);

/// Drops the plans that move nothing, and refuses unless one of the others
/// moves an access of the target.
void requireTarget(const Target &Wanted, std::vector<RowTiles> &Plans,
                   Editor &Edits);

/// Records which buffers must not overlap for the rows to be moved.
void assumeApart(const RowTiles &Plan, Fix &Draft);

} // namespace cudalint

#endif
