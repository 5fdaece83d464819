#include "checks/analysis/warp/Reach.h"

namespace cudalint {

static constexpr unsigned MaxInnerWarps = 4;

void Reach::addBlock(std::array<int64_t, 3> Index, double Share) {
  for (const auto [Along, Extent] : llvm::zip(Index, Launched.Grid))
    if (Extent > 0)
      Along = std::min(Along, Extent - 1);
  const unsigned Count = llvm::divideCeil(Launched.threads(), WarpSize);
  const auto Add = [&](unsigned WarpIndex, double StandsFor) {
    Warps.emplace_back(Launched, Sizes,
                       Sample{.BlockIndex = Index, .WarpIndex = WarpIndex});
    Shares.push_back(Share * StandsFor / Count);
  };
  Add(0, 1);
  if (Count == 1)
    return;
  Add(Count - 1, 1);
  const unsigned Inner = Count - 2;
  const unsigned Taken = std::min(Inner, MaxInnerWarps);
  for (unsigned Part = 0; Part < Taken; ++Part)
    Add(1 + (((2 * Part) + 1) * Inner / (2 * Taken)),
        static_cast<double>(Inner) / Taken);
}

double Reach::sharePassing(const Term *Guard) {
  if (Warps.empty()) {
    addBlock({0, 0, 0}, OneBlock);
    addBlock({2, 1, 1}, 1 - OneBlock);
  }
  double Passing = 0;
  for (const auto [Sampled, Share] : llvm::zip(Warps, Shares))
    if (Sampled.lanesPassing(Guard, /*AnyIteration=*/false))
      Passing += Share;
  // What no sample reaches is taken to be the work of some other block.
  return Passing > 0 ? std::min(Passing, 1.0) : OneBlock;
}

} // namespace cudalint
