#include "checks/analysis/warp/Samples.h"

namespace cudalint {

static constexpr unsigned FairWarps = 64;
/// The blocks along an axis, and the iterations, from which they are drawn.
static constexpr int64_t FairBlocks = 16;
static constexpr unsigned FairIterations = 8;
/// The stand-ins that are tried for one guard.
static constexpr unsigned MaxTrials = 48;

static unsigned warpsInBlock(const LaunchConfig &Launched) {
  return llvm::divideCeil(Launched.threads(), WarpSize);
}

std::deque<Warp> tellingWarps(const LaunchConfig &Launched,
                              const ParameterRanges &Sizes, LaneOrder Order,
                              bool SmallValues) {
  const unsigned Last = warpsInBlock(Launched) - 1;
  // The first and the last warp of a block often have work of their own, and so
  // has the first block.
  const Sample Places[] = {
      {{0, 0, 0}, 0, 0, 0},        {{1, 1, 1}, 0, 1, 1},
      {{2, 1, 1}, 1, 0, 0},        {{1, 2, 1}, Last, 0, 0},
      {{3, 3, 2}, Last / 2, 2, 3}, {{2, 2, 2}, 0, 7, 2},
  };
  std::deque<Warp> Warps;
  for (Sample Taken : Places) {
    Taken.WarpIndex = std::min(Taken.WarpIndex, Last);
    Taken.Order = Order;
    Taken.SmallValues = SmallValues;
    for (const auto [Index, Extent] :
         llvm::zip(Taken.BlockIndex, Launched.Grid))
      if (Extent > 0)
        Index = std::min(Index, Extent - 1);
    Warps.emplace_back(Launched, Sizes, Taken);
  }
  return Warps;
}

std::deque<Warp> interiorWarps(const LaunchConfig &Launched,
                               const ParameterRanges &Sizes, LaneOrder Order,
                               bool SmallValues) {
  std::deque<Warp> Warps;
  // A grid of unknown size may cover a constant, or the stand-in for an extent.
  for (const int64_t Thread :
       {int64_t{64}, (LargeExtent >> SmallValues) / 4 * 3})
    for (const unsigned Iteration : {0U, 2U}) {
      Sample Taken{.OuterIteration = Iteration,
                   .SmallValues = SmallValues,
                   .Order = Order};
      for (const auto [Index, Extent, Threads] :
           llvm::zip(Taken.BlockIndex, Launched.Grid, Launched.Block))
        Index = Extent > 0 ? Extent / 2 : (Thread / Threads) + 1;
      Warps.emplace_back(Launched, Sizes, Taken);
    }
  return Warps;
}

std::optional<ParameterRanges>
rangesPassing(const Term *Guard, const LaunchConfig &Launched,
              ParameterRanges Sizes, LaneOrder Order, bool SmallValues) {
  const std::vector<const Term *> Tests = conjuncts(Guard);
  const auto CountPassed = [&] {
    size_t Most = 0;
    for (Warp &Sampled : tellingWarps(Launched, Sizes, Order, SmallValues)) {
      size_t Passed = 0;
      LaneMask Active = ~LaneMask{0};
      while (Passed < Tests.size() &&
             (Active &= Sampled.lanesPassing(Tests[Passed], false)))
        ++Passed;
      Most = std::max(Most, Passed);
    }
    return Most;
  };
  // One value at a time is changed, so that the first test that fails passes.
  size_t Passed = CountPassed();
  unsigned Trials = 0;
  const auto Helps = [&](const Term *Open) {
    if (Launched.Constants.contains(Open) || Sizes.Chosen.contains(Open))
      return false;
    for (const int64_t Value :
         {SmallValues ? int64_t{1} : int64_t{WarpSize}, int64_t{1024},
          LargeExtent * LargeExtent * 64}) {
      Sizes.Chosen[Open] = Value;
      if (const size_t Now = ++Trials <= MaxTrials ? CountPassed() : 0;
          Now > Passed) {
        Passed = Now;
        return true;
      }
    }
    Sizes.Chosen.erase(Open);
    return false;
  };
  while (Passed < Tests.size())
    if (llvm::none_of(openValuesIn(Tests[Passed]), Helps))
      return std::nullopt;
  return Sizes;
}

std::vector<FairSample> fairSamples(const LaunchConfig &Launched,
                                    LaneOrder Order) {
  const unsigned InBlock = warpsInBlock(Launched);
  uint64_t Draws = 0;
  const auto Draw = [&](uint64_t Limit) { return scramble(++Draws) % Limit; };
  std::vector<FairSample> Warps;
  for (unsigned Count = 0; Count < llvm::alignTo(FairWarps, InBlock); ++Count) {
    Sample Taken{.WarpIndex = Count % InBlock, .Order = Order};

    for (const auto [Index, Extent] :
         llvm::zip(Taken.BlockIndex, Launched.Grid))
      Index = static_cast<int64_t>(
          Draw(Extent > 0 ? std::min(Extent, FairBlocks) : FairBlocks));
    Sample Later = Taken;
    Later.OuterIteration = Draw(FairIterations);
    Later.InnerIteration = Draw(FairIterations);
    Warps.push_back({Later, Taken});
  }
  return Warps;
}

} // namespace cudalint
