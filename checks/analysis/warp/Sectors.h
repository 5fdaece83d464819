#ifndef CUDALINT_CHECKS_ANALYSIS_WARP_SECTORS_H
#define CUDALINT_CHECKS_ANALYSIS_WARP_SECTORS_H

#include "checks/analysis/trace/KernelTrace.h"
#include "llvm/ADT/ArrayRef.h"
#include <cstdint>

namespace cudalint {

constexpr int64_t SectorBytes = 32;
constexpr int64_t WidestInstruction = 16;

/// What one instruction of one warp touches.
struct SectorCount {
  unsigned Touched = 0;
  /// The fewest sectors that hold the bytes used.
  unsigned Ideal = 0;
  /// `Touched`, or less if starting at a sector's edge would make it less.
  unsigned WhenAligned = 0;
};

/// `Addresses` has one entry for each active lane; each moves `Width` bytes.
SectorCount countSectors(llvm::ArrayRef<int64_t> Addresses, int64_t Width);

/// How many passes shared memory needs to serve the addresses.
unsigned countBankPasses(llvm::ArrayRef<int64_t> Addresses, int64_t Width);

/// How the compiler carries an access out.
struct Instructions {
  /// The bytes that each moves for a lane.
  int64_t Width = 0;
  /// Where the first one starts, from the access's own address.
  int64_t Offset = 0;
  /// How many there are; a fraction where several accesses share one.
  double Count = 1;
};

/// An object moves in pieces no wider than its alignment, and no wider than 16
/// bytes. Fields of an over-aligned struct that lie within such a piece move
/// together. The result has an entry for each access of the trace.
std::vector<Instructions> instructionsOf(const KernelTrace &Trace,
                                         const Layouts &Types);

} // namespace cudalint

#endif
