#ifndef CUDALINT_CHECKS_ANALYSIS_WARP_SECTORS_H
#define CUDALINT_CHECKS_ANALYSIS_WARP_SECTORS_H

#include "llvm/ADT/ArrayRef.h"
#include <cstdint>

namespace cudalint {

constexpr int64_t SectorBytes = 32;
constexpr int64_t LineBytes = 128;

/// What one instruction of one warp touches.
struct SectorCount {
  unsigned Touched = 0;
  /// The fewest sectors that hold the bytes used.
  unsigned Ideal = 0;
  /// `Touched`, or less if starting at a sector's edge would make it less.
  unsigned WhenAligned = 0;
  /// The cache lines that hold the sectors.
  unsigned Lines = 0;
};

/// `Addresses` has one entry for each active lane; each moves `Width` bytes.
SectorCount countSectors(llvm::ArrayRef<int64_t> Addresses, int64_t Width);

/// How many passes shared memory needs to serve the addresses.
unsigned countBankPasses(llvm::ArrayRef<int64_t> Addresses, int64_t Width);

} // namespace cudalint

#endif
