#include "checks/analysis/warp/CostModel.h"
#include "checks/analysis/symbolic/Polynomial.h"
#include "checks/analysis/warp/Reach.h"
#include <cmath>
#include <set>

namespace cudalint {

// The rates of an H200.
static constexpr double Multiprocessors = 132;
static constexpr double CyclesPerOperation = 0.25;
static constexpr double CyclesPerL2Sector = 1.2;
static constexpr double CyclesPerDramSector = 1.8;
/// What a request takes at least where there are too few warps to hide it.
static constexpr double CyclesOfLatency = 100;
static constexpr double CyclesOfLaunch = 5000;
static constexpr double CyclesPerBlock = 140;
/// So many stores that fill a sector between them cost little more than one.
static constexpr double MostMergedStores = 3;
static constexpr double SectorsPerLine = double{LineBytes} / SectorBytes;

Load &Load::operator+=(const Load &Other) {
  Issue += Other.Issue;
  L1 += Other.L1;
  L2 += Other.L2;
  Dram += Other.Dram;
  return *this;
}

/// The parts overlap, though not perfectly where they are about as busy.
double Load::cycles() const {
  double Sum = 0;
  for (const double Part : {Issue, L1, L2, Dram})
    Sum += std::pow(Part, 4);
  return std::pow(Sum, 0.25);
}

/// One bit for each axis of `blockIdx` in a term.
static unsigned blockAxesOf(const Term *Root) {
  unsigned Axes = 0;
  walk(Root, [&](const Term *Part) {
    if (Part->is(Op::BlockIdx))
      Axes |= 1U << Part->Value;
    return Part->has(FromBlock | FromLoop);
  });
  return Axes;
}

namespace {

/// Who uses the bytes that a request fetches and does not need.
class Reuse {
public:
  explicit Reuse(const KernelPrediction &Under) {
    for (const Prediction &P : Under.Accesses) {
      if (P.Subject->space() != Space::Global)
        continue;
      GridAxes |= Axes[&P] = blockAxesOf(P.Subject->Address);
      if (P.State == Prediction::Predicted && P.wastes(1)) {
        const auto [Varying, Offset] =
            Expand(P.Subject->Address).splitConstant();
        Neighbours[{Varying, P.Subject->writes()}].insert(Offset);
      }
    }
  }

  Load loadOf(const Prediction &P, bool IsMended) {
    const Access &A = *P.Subject;
    const bool IsKnown = P.State <= Prediction::Indirect;
    const double Ideal = IsKnown ? P.Ideal : static_cast<double>(P.Moves.Width);
    double Sectors = IsKnown && !IsMended ? P.Sectors : Ideal;
    double Lines = IsKnown && !IsMended ? P.Lines : Ideal / SectorsPerLine;
    // Real indices are seldom as scattered as random ones.
    if (P.State == Prediction::Indirect) {
      Sectors = std::sqrt(Sectors * Ideal);
      Lines = std::min(Lines, Sectors);
    }
    Load Made{.Issue = CyclesPerOperation,
              .L1 = std::max(Lines, 1.0),
              .L2 = Sectors,
              .Dram = Sectors};
    if (P.State == Prediction::Predicted && P.wastes(1) && !IsMended)
      applyReuse(P, Made);
    // What several blocks share comes from DRAM once.
    if (Axes.lookup(&P) != GridAxes)
      Made.Dram = 0;
    if (!A.writes() && !Axes.lookup(&P) && GridAxes)
      Made.L2 = 0;
    if (!A.Address->has(FromLoop))
      Made.Dram /= P.Repeats;
    Made.L2 *= CyclesPerL2Sector;
    Made.Dram *= CyclesPerDramSector;
    return Made;
  }

private:
  void applyReuse(const Prediction &P, Load &Made) {
    const Polynomial::Sum Varying =
        Expand(P.Subject->Address).splitConstant().first;
    bool ByOwnLoop = false, ByOtherWarps = false;
    for (const auto &[Factors, Step] : Varying)
      if (std::abs(Step) < SectorBytes &&
          std::abs(Step) < std::abs(P.Pattern.Stride) && Factors.size() == 1 &&
          Factors[0]->has(FromIndex) && Factors[0]->Base != Factors[0])
        (Factors[0]->is(Op::Recurrence) ? ByOwnLoop : ByOtherWarps) = true;
    const double Sharing =
        static_cast<double>(Neighbours[{Varying, P.Subject->writes()}].size()) *
        std::max(P.Moves.Count, 1.0);
    const double Distinct = std::max(P.Ideal, P.Sectors / Sharing);
    Made.Dram = ByOwnLoop || ByOtherWarps ? P.Ideal : Distinct;
    if (!P.Subject->writes())
      Made.L2 = ByOwnLoop ? P.Ideal : Distinct;
    else if (Sharing <= MostMergedStores)
      Made.L2 = std::min(P.Sectors, Distinct * 1.5);
  }

  Expander Expand{Expander::CountIterations};
  llvm::DenseMap<const Prediction *, unsigned> Axes;
  unsigned GridAxes = 0;
  /// The offsets of the loads, or of the stores, that differ in nothing else.
  std::map<std::pair<Polynomial::Sum, bool>, std::set<int64_t>> Neighbours;
};

} // namespace

static Load scaled(const Load &Each, double Times) {
  return {Each.Issue * Times, Each.L1 * Times, Each.L2 * Times,
          Each.Dram * Times};
}

CostModel::CostModel(const KernelTrace &Trace, const ParameterRanges &Sizes,
                     const KernelPrediction &Under)
    : Launched(Under.Launched) {
  Warp First(Launched, Sizes, {});
  Reach Warps(Launched, Sizes);
  for (const auto &[Place, Count] : Trace.Operations) {
    const auto [Inside, Guard] = Place;
    // The loop of one block, or of a tail that none may have, does not count.
    if (Inside && Warps.sharePassing(Guard) <= Reach::OneBlock)
      continue;
    double Cycles = Count * CyclesPerOperation;
    for (const Loop *Around = Inside; Around; Around = Around->Parent)
      Cycles *= First.iterationsOf(*Around);
    Arithmetic.Issue += Cycles;
  }
  Reuse Caches(Under);
  for (const Prediction &P : Under.Accesses) {
    if (P.State == Prediction::Unreached || P.Subject->Size == 0)
      continue;
    const double Times =
        P.Repeats * P.Moves.Count * Warps.sharePassing(P.Subject->Guard);
    if (P.Subject->space() == Space::Global) {
      Parts.push_back({&P, scaled(Caches.loadOf(P, false), Times),
                       scaled(Caches.loadOf(P, true), Times)});
    } else {
      const double Passes = P.State == Prediction::Predicted ? P.Sectors : 1;
      Parts.push_back(
          {&P, scaled({.Issue = CyclesPerOperation, .L1 = Passes}, Times),
           scaled(
               {.Issue = CyclesPerOperation, .L1 = std::min(Passes, P.Ideal)},
               Times)});
    }
  }
}

Load CostModel::with(
    llvm::function_ref<bool(const Prediction &)> IsMended) const {
  Load Total = Arithmetic;
  for (const Part &Each : Parts)
    Total += IsMended(*Each.Of) ? Each.Mended : Each.AsWritten;
  return Total;
}

Load CostModel::asWritten() const {
  return with([](const Prediction &) { return false; });
}

Load CostModel::withWider(
    llvm::function_ref<bool(const Prediction &)> IsWidened,
    int64_t Width) const {
  Load Total = Arithmetic;
  for (const Part &Each : Parts) {
    Load Own = Each.AsWritten;
    // The sectors stay as far apart, and fewer requests go to them.
    if (IsWidened(*Each.Of)) {
      Own = scaled(Own, static_cast<double>(Each.Of->Moves.Width) /
                            static_cast<double>(Width));
      Own.L2 = std::max(Own.L2, Each.Mended.L2);
      Own.Dram = Each.AsWritten.Dram;
    }
    Total += Own;
  }
  return Total;
}

double CostModel::cyclesPerThread(const Load &Busy) const {
  const auto Warps =
      static_cast<double>(llvm::divideCeil(Launched.threads(), WarpSize));
  return std::max(Warps * Busy.cycles(), CyclesPerBlock) / Launched.threads();
}

bool CostModel::isNegligible() const {
  double Blocks = 1;
  for (const int64_t Extent : Launched.Grid)
    Blocks *= static_cast<double>(Extent);
  if (Blocks == 0)
    return false;
  double Requests = 0;
  for (const Part &Each : Parts)
    if (Each.Of->Subject->space() == Space::Global)
      Requests += Each.AsWritten.Issue / CyclesPerOperation;
  const double Warps =
      std::ceil(Blocks / Multiprocessors) *
      static_cast<double>(llvm::divideCeil(Launched.threads(), WarpSize));
  return std::max(Warps * asWritten().cycles(), Requests * CyclesOfLatency) <
         CyclesOfLaunch;
}

} // namespace cudalint
