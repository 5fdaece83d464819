#include "checks/analysis/warp/Sectors.h"
#include <gtest/gtest.h>

namespace cudalint {
namespace {

std::vector<int64_t> lanes(int64_t First, int64_t Stride) {
  std::vector<int64_t> Addresses;
  for (int64_t Lane = 0; Lane < 32; ++Lane)
    Addresses.push_back(4096 + First + (Lane * Stride));
  return Addresses;
}

TEST(Sectors, CountsWhatNsightComputeCounts) {
  const struct {
    int64_t First, Stride, Width;
    unsigned Touched, Ideal, WhenAligned;
  } Cases[] = {
      {0, 4, 4, 4, 4, 4},    {4, 4, 4, 5, 4, 4},      {0, 0, 4, 1, 1, 1},
      {0, 12, 4, 12, 4, 12}, {0, 4096, 4, 32, 4, 32}, {0, 16, 16, 16, 16, 16},
      {124, -4, 4, 4, 4, 4}, {0, 1, 1, 1, 1, 1},      {0, 64, 1, 32, 1, 32},
  };
  for (const auto &Case : Cases) {
    SCOPED_TRACE(Case.Stride);
    const SectorCount Count =
        countSectors(lanes(Case.First, Case.Stride), Case.Width);
    EXPECT_EQ(Count.Touched, Case.Touched);
    EXPECT_EQ(Count.Ideal, Case.Ideal);
    EXPECT_EQ(Count.WhenAligned, Case.WhenAligned);
  }
}

TEST(Sectors, DoublesAreServedAHalfWarpAtATime) {
  std::vector<int64_t> Halves;
  for (int64_t Lane = 0; Lane < 32; ++Lane)
    Halves.push_back((Lane % 16 * 16) + (Lane / 16 * 8));
  EXPECT_EQ(countBankPasses(Halves, 8), 4U);
  EXPECT_EQ(countBankPasses(lanes(0, 8), 8), 2U);
  EXPECT_EQ(countBankPasses(lanes(0, 0), 8), 1U);
}

TEST(Sectors, PaddingRemovesBankConflicts) {
  EXPECT_EQ(countBankPasses(lanes(0, 128), 4), 32U);
  EXPECT_EQ(countBankPasses(lanes(0, 132), 4), 1U);
  EXPECT_EQ(countBankPasses(lanes(0, 0), 4), 1U);
}

} // namespace
} // namespace cudalint
