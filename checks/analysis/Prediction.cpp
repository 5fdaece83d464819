#include "checks/analysis/Prediction.h"
#include <map>

namespace cudalint {

bool Prediction::wastes(double Ratio) const {
  return State <= Indirect && !Transient && Subject->space() == Space::Global &&
         WhenAligned >= Ratio * Ideal && WhenAligned - Ideal >= 2;
}

double Forecast::excess() const {
  double Total = 0;
  for (const Prediction &P : Accesses)
    if (P.State == Prediction::Predicted && P.wastes(1))
      Total += P.Sectors - P.Ideal;
  return Total;
}

static std::deque<Warp> sampleWarps(const Setting &Launched, const Roles &Sizes,
                                    LaneOrder Order, bool Modest) {
  const unsigned Last = (Launched.threads() - 1) / WarpSize;
  // The first and the last warp of a block often have work of their own, and so
  // has the first block. The last sample is from late in the loops.
  const Sample Moments[] = {
      {{0, 0, 0}, 0, 0, 0},        {{1, 1, 1}, 0, 1, 1},
      {{2, 1, 1}, 1, 0, 0},        {{1, 2, 1}, Last, 0, 0},
      {{3, 3, 2}, Last / 2, 2, 3}, {{2, 2, 2}, 0, 7, 2},
  };
  std::deque<Warp> Warps;
  for (Sample Taken : Moments) {
    Taken.WarpIndex = std::min(Taken.WarpIndex, Last);
    Taken.Order = Order;
    Taken.Modest = Modest;
    for (const auto [Index, Extent] :
         llvm::zip(Taken.BlockIndex, Launched.Grid))
      if (Extent > 0)
        Index = std::min(Index, Extent - 1);
    Warps.emplace_back(Launched, Sizes, Taken);
  }
  return Warps;
}

static std::string blame(const Term *Culprit) {
  if (Culprit->is(Op::Unknown))
    return Culprit->About->Name;
  if (Culprit->is(Op::Undefined))
    return "a variable that was never set";
  if (Culprit->is(Op::After))
    return "where a loop stops for each thread";
  return Culprit->is(Op::Opaque) ? "a function that is not modelled"
                                 : "too long a computation";
}

/// Also says whether the lanes jump about with no pattern.
static Spread spreadOf(llvm::ArrayRef<int64_t> Addresses, int64_t Width,
                       bool &Scattered) {
  std::map<int64_t, unsigned> Strides;
  for (const auto [Previous, Next] : llvm::zip(Addresses, Addresses.slice(1)))
    ++Strides[compute(Op::Sub, Next, Previous)];
  Spread Result{.Runs = 1,
                .ActiveLanes = static_cast<unsigned>(Addresses.size())};
  if (Strides.empty())
    return Result;
  Result.Stride = llvm::max_element(Strides, llvm::less_second())->first;
  Scattered = 3 * Strides[Result.Stride] < Addresses.size() &&
              Strides.begin()->first < 0 && Strides.rbegin()->first > 0;
  llvm::SmallVector<uint64_t, WarpSize> Sorted(Addresses);
  llvm::sort(Sorted);
  for (const auto [Previous, Next] :
       llvm::zip(Sorted, llvm::drop_begin(Sorted)))
    Result.Runs += Next - Previous > static_cast<uint64_t>(Width);
  return Result;
}

/// Averages the counts over the samples in which any lane makes the access.
/// False if there is none.
static bool measure(Prediction &Result, std::deque<Warp> &Warps,
                    bool AnyMoment) {
  const Access &A = *Result.Subject;
  unsigned Samples = 0;
  unsigned Worst = 0;
  bool Reached = false;
  bool Scattered = false;
  Certainty Trust = Certainty::Exact;
  for (Warp &Sampled : Warps) {
    const LaneMask Active = Sampled.lanesPassing(A.Guard, AnyMoment);
    if (!Active)
      continue;
    Reached = true;
    const Lanes &Address = Sampled.evaluate(A.Address);
    if (Address.Trust == Certainty::Unknown) {
      Result.Reason = "the address depends on " + blame(Address.Culprit);
      continue;
    }
    Trust = std::max(Trust, Address.Trust);
    llvm::SmallVector<int64_t, WarpSize> Addresses;
    for (unsigned Lane = 0; Lane < WarpSize; ++Lane)
      if (Active >> Lane & 1)
        Addresses.push_back(
            compute(Op::Add, Address.Values[Lane], Result.Moves.Offset));
    const SectorCount Count = countSectors(Addresses, Result.Moves.Width);
    ++Samples;
    Result.Sectors += A.space() == Space::Shared
                          ? countBankPasses(Addresses, Result.Moves.Width)
                          : Count.Touched;
    Result.Ideal += Count.Ideal;
    Result.WhenAligned += Count.WhenAligned;
    Result.Transient = &Sampled == &Warps.back() && A.Inside &&
                       Addresses.size() >= WarpSize / 4 &&
                       Address.Trust <= Certainty::Guessed &&
                       Count.WhenAligned == Count.Ideal;
    if (Count.WhenAligned > Worst) {
      const Spread Before = Result.Pattern;
      Result.Pattern = spreadOf(Addresses, Result.Moves.Width, Scattered);
      Result.Pattern.Varies =
          Before.Varies ||
          (Before.ActiveLanes > 2 && Before.Stride != Result.Pattern.Stride);
      Worst = Count.WhenAligned;
    }
  }
  if (Samples == 0)
    return Reached;
  Result.Sectors /= Samples;
  Result.Ideal /= Samples;
  Result.WhenAligned /= Samples;
  const bool Loaded = Trust == Certainty::Data;
  Result.State =
      Loaded || Scattered ? Prediction::Indirect : Prediction::Predicted;
  Result.Reason.clear();
  if (Result.State == Prediction::Indirect)
    Result.Reason = Loaded ? "the address depends on loaded data"
                           : "the address is scattered by a computation";
  return true;
}

static Prediction predictAccess(const Access &A, Instructions Moves,
                                std::deque<Warp> &Warps) {
  Prediction Result{.Subject = &A, .Moves = Moves};
  if (A.Size == 0)
    Result.Reason = "the pointer is handed to code that is not followed";
  else if (A.space() == Space::Unknown)
    Result.Reason = "the pointer may not be to global memory";
  else if (!measure(Result, Warps, false) && !measure(Result, Warps, true))
    Result = {.Subject = &A,
              .State = Prediction::Unreached,
              .Reason = "no lane of the sampled warps comes here"};
  return Result;
}

Forecast predict(const KernelTrace &Trace, const Roles &Sizes,
                 const Layouts &Types, const Setting &Launched,
                 LaneOrder Order) {
  Forecast Result{.Launched = Launched};
  std::deque<Warp> Usual = sampleWarps(Launched, Sizes, Order, false);
  std::deque<Warp> Modest = sampleWarps(Launched, Sizes, Order, true);
  for (const auto [A, Moves] :
       llvm::zip(Trace.Accesses, instructionsOf(Trace, Types))) {
    if (A.space() == Space::Constant || A.space() == Space::Host)
      continue;
    Prediction &P =
        Result.Accesses.emplace_back(predictAccess(A, Moves, Usual));
    for (const Loop *Around = A.Inside; Around; Around = Around->Parent)
      // The compiler lifts a load out of the loops that do not move it.
      if (A.writes() || P.Repeats > 1 || changesIn(A.Address, *Around))
        P.Repeats *= Usual.front().iterationsOf(*Around);
    if (P.State != Prediction::Predicted || !P.wastes(1))
      continue;
    // Waste that hangs on a stand-in is not known to be there.
    const Prediction Best = predictAccess(A, Moves, Modest);
    P.Pattern.Varies |= Best.Pattern.Stride != P.Pattern.Stride;
    if (Trace.AssumedAligned.contains(A.Address->Base) &&
        llvm::AbsoluteValue(P.Pattern.Stride) <= WidestInstruction) {
      P.State = Prediction::Unknown;
      P.Reason = "the compiler may join accesses through a pointer that is "
                 "declared to be aligned";
      continue;
    }
    if (Best.State == Prediction::Predicted &&
        Best.WhenAligned / Best.Ideal < P.WhenAligned / P.Ideal) {
      if (Best.wastes(WastefulRatio) || !P.wastes(WastefulRatio))
        continue;
      P.State = Prediction::Unknown;
      P.Reason = "the distance between threads is a run-time value that may "
                 "well be one element";
    }
  }
  return Result;
}

} // namespace cudalint
