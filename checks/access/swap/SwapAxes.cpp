// swap-axes: lets neighbouring lanes walk along the axis that is fast in
// memory. Each block keeps its work and each index its meaning; only which
// thread does what changes. So a kernel without races computes the same bits.
// This file chooses the order, and judges whether it can lose.
//
//   int row = threadIdx.x, col = threadIdx.y;
//
//   const unsigned rank = threadIdx.y * blockDim.x + threadIdx.x;
//   int row = rank / blockDim.y, col = rank % blockDim.y;

#include "checks/access/swap/SwapAxes.h"
#include "checks/access/swap/AxisLimits.h"
#include "checks/analysis/ast/Source.h"
#include "checks/rewrite/legality/Instantiations.h"
#include "checks/rewrite/legality/Workload.h"
#include "checks/rewrite/steps/Profit.h"

using namespace clang;

namespace cudalint {

static constexpr LaneOrder ZFirst = {{2, 1, 0}};
/// At the data's edges a new order may keep twice the warps busy.
static constexpr double WarpsAtEdges = 2;

static KernelPrediction predictWith(LaneOrder Order, Program &Unit,
                                    const Kernel &Instance,
                                    const KernelPrediction &Before) {
  // A block that strips do not divide keeps its order.
  if (Order.Strip && Before.Launched.Block[1] % Order.Strip != 0)
    return Before;
  return predict(Unit.trace(Instance), Unit.ranges(Instance),
                 Unit.arena().Types, Before.Launched, Order);
}

/// Why an access is not well served by a new order. Empty if it is. A patch
/// cannot suit loads and stores alike, and the cache makes up for the loads.
static StringRef refusalFor(const Prediction &Old, const Prediction &New,
                            LaneOrder Order, const Target &Wanted) {
  if (Old.State == Prediction::Unknown && Old.Sectors == 0)
    return "might become wasteful";
  if (!New.wastes(WastefulRatio))
    return "";
  if (!Old.wastes(WastefulRatio))
    return Order.Strip && !New.Subject->writes() ? "" : "would become wasteful";
  const bool Eased = 4 * New.Sectors <= Old.Sectors;
  return llvm::is_contained(Wanted.Wasteful, &Old) && !Eased
             ? "would stay wasteful"
             : "";
}

/// Why the order is no gain for the kernel as a whole. Empty if it is one.
static std::string refusalFor(LaneOrder Order, const Target &Wanted) {
  Program &Unit = Wanted.Unit;
  for (const Kernel *Instance : instantiationsOf(Unit, Wanted.Subject))
    for (const KernelPrediction &Before : Unit.predictions(*Instance)) {
      const KernelPrediction After =
          predictWith(Order, Unit, *Instance, Before);
      double OldCost = 0;
      double NewCost = 0;
      for (const auto [Old, New] : llvm::zip(Before.Accesses, After.Accesses)) {
        if (const StringRef Why = refusalFor(Old, New, Order, Wanted);
            !Why.empty())
          return "'" + textOf(Old.Subject->Site, Unit.context()) + "' " +
                 Why.str();
        if (Old.State != Prediction::Unreached &&
            New.State != Prediction::Unreached) {
          OldCost += Old.cost();
          NewCost += New.cost();
        }
      }
      if (&Before == &Wanted.Under ? NewCost >= OldCost : NewCost > OldCost)
        return "the kernel as a whole would not improve with blocks of " +
               Before.Launched.shape();
    }
  return "";
}

/// The orders to try, best first.
static SmallVector<LaneOrder> ordersFor(const Target &Wanted) {
  SmallVector<LaneOrder> Orders = {YFirst};
  if (Wanted.Under.Launched.Block[2] > 1)
    Orders.push_back(ZFirst);
  // For a transposed store: strips as high as a sector is long.
  for (const Prediction *P : Wanted.Wasteful)
    if (const int64_t Size = P->Subject->Size;
        P->Subject->writes() && Size == P->Moves.Width) {
      Orders.push_back({YFirst.Axes, static_cast<unsigned>(std::min<int64_t>(
                                         SectorBytes / Size, 8))});
      break;
    }
  return Orders;
}

/// Whether the model's gain holds whatever the loops' trips, and no kind of
/// memory can suffer that the model leaves out.
static bool isFullyModelled(const Target &Wanted,
                            const KernelPrediction &After) {
  const KernelTrace &Trace = Wanted.Unit.trace(Wanted.Subject);
  llvm::DenseSet<const Stmt *> Eased;
  for (const auto [Old, New] : llvm::zip(Wanted.Under.Accesses, After.Accesses))
    if (Old.wastes(WastefulRatio) && New.Sectors < Old.Sectors)
      for (const Loop *Around = Old.Subject->Inside; Around;
           Around = Around->Parent)
        Eased.insert(Around->Statement);
  const Workload Whole =
      workloadOf(Wanted.Subject.Function->getBody(), Wanted.Unit.arena().Types);
  return llvm::all_of(Whole.Loops,
                      [&](const Stmt *S) { return Eased.contains(S); }) &&
         Trace.Fetches.empty() &&
         llvm::none_of(Trace.Accesses, [](const Access &A) {
           return A.space() == Space::Constant &&
                  (allInputs(A.Address) & FromThread);
         });
}

static std::string refusalIn(const KernelTraits &Traits) {
  if (!Traits.WhyRefused.empty())
    return "the kernel " + Traits.WhyRefused;
  if (Traits.UsesSharedMemory && !Traits.HasBarriers)
    return "the kernel uses shared memory without a barrier";
  return "";
}

std::vector<RewriteResult> swapAxes(const Target &Wanted) {
  Program &Unit = Wanted.Unit;
  Fix Draft;
  const auto &Block = Wanted.Under.Launched.Block;
  if (Block[1] == 1 && Block[2] == 1)
    return {Refusal{.Reason = "the block has only one dimension"}};
  const KernelTraits Traits = traitsOf(Unit, Wanted.Subject);
  if (std::string WhyRefused = refusalIn(Traits); !WhyRefused.empty())
    return {Refusal{.Reason = std::move(WhyRefused)}};
  const SmallVector<LaneOrder> Orders = ordersFor(Wanted);
  const auto *Order = llvm::find_if(Orders, [&](LaneOrder Tried) {
    return refusalFor(Tried, Wanted).empty();
  });
  if (Order == Orders.end())
    return {Refusal{.Reason = refusalFor(YFirst, Wanted)}};

  assumeOfTraits(Traits, Draft);
  assumeThisBuild(Unit, Wanted.Subject, Sway::Code, Draft);
  const KernelPrediction After =
      predictWith(*Order, Unit, Wanted.Subject, Wanted.Under);
  const auto Tests = spellWidthTests(Wanted, Order->Axes[0]);
  if (!Tests || !isFullyModelled(Wanted, After) ||
      appliesAt(gainOf(Wanted, After, WarpsAtEdges)) != Applies::Always)
    Draft.When = Applies::OnRequest;
  Renumbering New{*Order, Tests.value_or(std::vector<std::string>())};
  for (const Prediction &P : After.Accesses)
    if (Order->Strip && !P.Subject->writes() && P.wastes(WastefulRatio) &&
        P.WhenAligned <= 2 * P.Ideal)
      New.HalfLoads.push_back(P.Subject->Site);

  // Renumbering comes second, for when another file turns out to launch the
  // kernel. A block may be only 64 threads deep, so z is never swapped.
  std::vector<RewriteResult> Offers;
  if (Order == Orders.begin()) {
    Fix Swapped = Draft;
    // New launches cannot go back to the old order where the data is narrow.
    if (!New.Tests.empty())
      Swapped.When = Applies::OnRequest;
    if (RewriteResult Result =
            swapWithLaunches(Wanted, Traits, std::move(Swapped));
        std::holds_alternative<Fix>(Result))
      Offers.push_back(std::move(Result));
  }
  Offers.push_back(renumberThreads(Wanted, std::move(New), std::move(Draft)));
  return Offers;
}

} // namespace cudalint
