#include "checks/analysis/warp/Sectors.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

namespace cudalint {

/// The number of `Unit`-byte units that hold any byte of the sorted accesses.
static unsigned countUnits(llvm::ArrayRef<uint64_t> Sorted, uint64_t Width,
                           uint64_t Unit, uint64_t Shift = 0) {
  unsigned Count = 0;
  uint64_t FirstFree = 0;
  for (const uint64_t Address : Sorted) {
    const uint64_t First = std::max((Address - Shift) / Unit, FirstFree);
    const uint64_t End = ((Address - Shift + Width - 1) / Unit) + 1;
    Count += End > First ? End - First : 0;
    FirstFree = std::max(FirstFree, End);
  }
  return Count;
}

SectorCount countSectors(llvm::ArrayRef<int64_t> Addresses, int64_t Width) {
  llvm::SmallVector<uint64_t, 32> Sorted;
  // The hardware takes only addresses that are multiples of the width.
  for (const int64_t Address : Addresses)
    Sorted.push_back(llvm::alignDown(static_cast<uint64_t>(Address), Width));
  if (Sorted.empty())
    return {};
  if (!llvm::is_sorted(Sorted))
    llvm::sort(Sorted);
  const unsigned Touched = countUnits(Sorted, Width, SectorBytes);
  return {.Touched = Touched,
          .Ideal = static_cast<unsigned>(
              llvm::divideCeil(countUnits(Sorted, Width, 1), SectorBytes)),
          .WhenAligned =
              std::min(Touched, countUnits(Sorted, Width, SectorBytes,
                                           Sorted.front() % SectorBytes)),
          .Lines = countUnits(Sorted, Width, LineBytes)};
}

unsigned countBankPasses(llvm::ArrayRef<int64_t> Addresses, int64_t Width) {
  constexpr unsigned Banks = 32;
  // Wide accesses are served a half or a quarter of the warp at a time, unless
  // lanes share an address.
  if (const size_t AtOnce = LineBytes / Width;
      Addresses.size() == Banks && AtOnce < Banks &&
      llvm::SmallDenseSet<uint64_t, 64>(
          llvm::from_range, llvm::map_range(
                                Addresses,
                                [](int64_t Address) {
                                  return static_cast<uint64_t>(Address) / 4;
                                }))
              .size() == Banks) {
    unsigned Passes = 0;
    for (; !Addresses.empty(); Addresses = Addresses.drop_front(AtOnce))
      Passes += countBankPasses(Addresses.take_front(AtOnce), Width);
    return Passes;
  }
  llvm::SmallDenseSet<uint64_t, 32> Words;
  std::array<unsigned, Banks> Load = {};
  for (const int64_t Address : Addresses)
    for (int64_t Byte = 0; Byte < Width; Byte += 4)
      if (const uint64_t Word = (static_cast<uint64_t>(Address) + Byte) / 4;
          Words.insert(Word).second)
        ++Load[Word % Banks];
  return *llvm::max_element(Load);
}

} // namespace cudalint
