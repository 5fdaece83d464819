#include "tool/worker/LanePatterns.h"
#include "checks/analysis/Program.h"
#include "checks/analysis/warp/Prediction.h"

namespace cudalint {

LanePattern patternOf(Program &P, const Kernel &Subject,
                      const KernelPrediction &Under, const Prediction &Access) {
  const auto &A = *Access.Subject;
  // The arrays that soa makes of a buffer keep its name.
  LanePattern Found{
      .Buffer =
          llvm::StringRef(A.Address->Base->About->Name).split('.').first.str(),
      .Writes = A.writes(),
      .Width = Access.Moves.Width};
  for (const int64_t Block : {0, 1, 2}) {
    Warp Sampled(Under.Launched, P.ranges(Subject),
                 {.BlockIndex = {Block, Block, 0}});
    const LaneMask Active = Sampled.lanesPassing(A.Guard, true);
    const Lanes &Addresses = Sampled.evaluate(A.Address);
    if (Addresses.Trust == Certainty::Unknown ||
        static_cast<size_t>(llvm::popcount(Active)) <= Found.Addresses.size())
      continue;
    Found.Addresses.clear();
    for (const auto [Lane, Address] : llvm::enumerate(Addresses.Values))
      if (Active >> Lane & 1)
        Found.Addresses.push_back(Address & INT64_MAX & -Found.Width);
  }
  return Found;
}

std::vector<LanePattern> patternsOf(Program &P, const Kernel &Subject) {
  std::vector<LanePattern> Patterns;
  for (const KernelPrediction &Under : P.predictions(Subject).take_front())
    for (const Prediction &Each : Under.Accesses)
      if (Each.Subject->space() == Space::Global && Each.Sectors > 0)
        Patterns.push_back(patternOf(P, Subject, Under, Each));
  return Patterns;
}

} // namespace cudalint
