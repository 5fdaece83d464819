#include "checks/analysis/warp/Prediction.h"
#include "checks/analysis/warp/Samples.h"
#include <cmath>
#include <map>

namespace cudalint {

/// The terms that each fair warp of a prediction may evaluate. Later accesses
/// of a larger kernel are averaged over the telling warps.
static constexpr size_t MaxFairTerms = 2000;
/// Fewer fair warps than this say less than the telling ones.
static constexpr unsigned MinFairWarps = 6;
/// The guards of a kernel for which other stand-ins are sought.
static constexpr unsigned MaxSearches = 8;

bool Prediction::wastes(double Ratio) const {
  return State <= Indirect && !Transient && Subject->space() == Space::Global &&
         WhenAligned >= Ratio * Ideal && WhenAligned - Ideal >= 2;
}

bool Prediction::conflicts() const {
  return State == Predicted && Subject->space() == Space::Shared &&
         Subject->Kind != AccessKind::Atomic &&
         Sectors >= WastefulRatio * Ideal;
}

static double idealBankPasses(unsigned IdealSectors) {
  return static_cast<double>(
      llvm::divideCeil(IdealSectors * SectorBytes, LineBytes));
}

double KernelPrediction::excess() const {
  double Total = 0;
  for (const Prediction &P : Accesses)
    if (P.State == Prediction::Predicted && P.wastes(1))
      Total += P.Sectors - P.Ideal;
  return Total;
}

static std::string blame(const Term *Culprit) {
  if (Culprit->is(Op::Unknown))
    return Culprit->About->Name;
  if (Culprit->is(Op::Undefined))
    return "a variable that was never set";
  if (Culprit->is(Op::ExitValue))
    return "where a loop stops for each thread";
  return Culprit->is(Op::Opaque) ? "a function that is not modelled"
                                 : "too long a computation";
}

static bool isCutoff(const Term *Culprit) {
  // What stands for too deep a term holds that depth.
  if (Culprit->is(Op::Unknown))
    return Culprit->Value != 0;
  return !Culprit->is(Op::Undefined) && !Culprit->is(Op::ExitValue) &&
         !Culprit->is(Op::Opaque);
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
  if (!llvm::is_sorted(Sorted))
    llvm::sort(Sorted);
  for (const auto [Previous, Next] :
       llvm::zip(Sorted, llvm::drop_begin(Sorted)))
    Result.Runs += Next - Previous > static_cast<uint64_t>(Width);
  return Result;
}

static llvm::SmallVector<int64_t, WarpSize>
activeAddresses(const Lanes &Address, LaneMask Active, int64_t Offset) {
  llvm::SmallVector<int64_t, WarpSize> Addresses;
  for (unsigned Lane = 0; Lane < WarpSize; ++Lane)
    if (Active >> Lane & 1)
      Addresses.push_back(compute(Op::Add, Address.Values[Lane], Offset));
  return Addresses;
}

namespace {

/// Sums up the requests of one access.
class Tally {
public:
  explicit Tally(Prediction &Result) : Result(Result) {}

  /// Adds each instruction of a warp's access. Gives the count of the first.
  SectorCount add(llvm::SmallVector<int64_t, WarpSize> Addresses) {
    const int64_t Width = Result.Moves.Width;
    const bool Shared = Result.Subject->space() == Space::Shared;
    // After one sector's length, the instructions repeat themselves.
    const auto Instructions = std::clamp<int64_t>(
        std::llround(Result.Moves.Count), 1, SectorBytes / Width);
    SectorCount First;
    for (int64_t Index = 0; Index < Instructions; ++Index) {
      const SectorCount Count = countSectors(Addresses, Width);
      if (Index == 0)
        First = Count;
      ++Requests;
      Sectors += Shared ? countBankPasses(Addresses, Width) : Count.Touched;
      Ideal += Shared ? idealBankPasses(Count.Ideal) : Count.Ideal;
      WhenAligned += Count.WhenAligned;
      Lines += Count.Lines;
      for (int64_t &Address : Addresses)
        Address = compute(Op::Add, Address, Width);
    }
    return First;
  }

  /// False if nothing was added.
  bool storeMeans() const {
    if (Requests == 0)
      return false;
    Result.Sectors = Sectors / Requests;
    Result.Ideal = Ideal / Requests;
    Result.WhenAligned = WhenAligned / Requests;
    Result.Lines = Lines / Requests;
    return true;
  }

private:
  Prediction &Result;
  double Requests = 0, Sectors = 0, Ideal = 0, WhenAligned = 0, Lines = 0;
};

} // namespace

/// Averages the counts over the samples in which any lane makes the access.
/// False if there is none.
static bool measure(Prediction &Result, std::deque<Warp> &Warps,
                    bool AnyIteration) {
  const Access &A = *Result.Subject;
  Tally Requests(Result);
  SectorCount Worst;
  bool Reached = false;
  bool Scattered = false;
  Certainty Trust = Certainty::Exact;
  for (Warp &Sampled : Warps) {
    const LaneMask Active = Sampled.lanesPassing(A.Guard, AnyIteration);
    if (!Active)
      continue;
    Reached = true;
    const Lanes &Address = Sampled.evaluate(A.Address);
    if (Address.Trust == Certainty::Unknown) {
      Result.Reason = "the address depends on " + blame(Address.Culprit);
      Result.Cutoff = isCutoff(Address.Culprit);
      continue;
    }
    Trust = std::max(Trust, Address.Trust);
    const auto Addresses =
        activeAddresses(Address, Active, Result.Moves.Offset);
    const SectorCount Count = Requests.add(Addresses);
    Result.Uneven |= Addresses.size() < WarpSize ||
                     (Worst.Touched && Worst.Touched != Count.Touched);
    Result.Transient = &Sampled == &Warps.back() && A.Inside &&
                       Addresses.size() >= WarpSize / 4 &&
                       Address.Trust <= Certainty::Guessed &&
                       Count.WhenAligned == Count.Ideal;
    if (Count.WhenAligned > Worst.WhenAligned) {
      const Spread Before = Result.Pattern;
      Result.Pattern = spreadOf(Addresses, Result.Moves.Width, Scattered);
      Result.Pattern.Varies =
          Before.Varies ||
          (Before.ActiveLanes > 2 && Before.Stride != Result.Pattern.Stride);
      Worst = Count;
    }
  }
  if (!Requests.storeMeans())
    return Reached;
  const bool Random = Trust == Certainty::Data;
  Result.State =
      Random || Scattered ? Prediction::Indirect : Prediction::Predicted;
  Result.Reason.clear();
  Result.Cutoff = false;
  if (Result.State == Prediction::Indirect)
    Result.Reason = Random && (allInputs(A.Address) & FromMemory)
                        ? "the address depends on loaded data"
                        : "the address is scattered by a computation";
  return true;
}

/// Replaces the means of uneven accesses by those over a fair sample. One warp
/// at a time is in memory.
static void refine(llvm::ArrayRef<Prediction *> Uneven,
                   const LaunchConfig &Launched, const ParameterRanges &Sizes,
                   LaneOrder Order) {
  struct Refinement {
    explicit Refinement(Prediction Rough) : Refined(std::move(Rough)) {}

    Prediction Refined;
    Tally Requests{Refined};
    unsigned Warps = 0;
  };
  std::deque<Refinement> All;
  for (const auto [Number, Drawn] :
       llvm::enumerate(fairSamples(Launched, Order))) {
    Warp Later(Launched, Sizes, Drawn.Later);
    Warp First(Launched, Sizes, Drawn.First);
    for (const auto [Index, Result] : llvm::enumerate(Uneven)) {
      if (Number == 0 && Later.evaluated() + First.evaluated() <= MaxFairTerms)
        All.emplace_back(*Result);
      if (Index == All.size())
        break;
      const Access &A = *Result->Subject;
      Warp &Sampled = Later.lanesPassing(A.Guard, false) ? Later : First;
      if (const LaneMask Active = Sampled.lanesPassing(A.Guard, false))
        if (const Lanes &Address = Sampled.evaluate(A.Address);
            Address.Trust <= Certainty::Guessed) {
          All[Index].Requests.add(
              activeAddresses(Address, Active, Result->Moves.Offset));
          ++All[Index].Warps;
        }
    }
  }
  // Only the telling warps were asked whether the waste hangs on a stand-in.
  for (const auto [Result, Made] : llvm::zip(Uneven, All))
    if (Made.Warps >= MinFairWarps && Made.Requests.storeMeans() &&
        (Result->wastes(WastefulRatio) || !Made.Refined.wastes(WastefulRatio)))
      *Result = Made.Refined;
}

namespace {

/// The warps on which accesses are judged, under one choice of stand-ins.
class Witnesses {
public:
  Witnesses(const LaunchConfig &Launched, const ParameterRanges &Sizes,
            LaneOrder Order, bool SmallValues)
      : Telling(tellingWarps(Launched, Sizes, Order, SmallValues)),
        Launched(Launched), Sizes(Sizes), Order(Order),
        SmallValues(SmallValues),
        Interior(interiorWarps(Launched, Sizes, Order, SmallValues)) {}

  /// Measures on the first warps that make the access. False if none does.
  bool judge(Prediction &Result) {
    if (measure(Result, Telling, false) || measure(Result, Telling, true) ||
        measure(Result, Interior, false) ||
        llvm::any_of(Others, [&](Other &Each) {
          return measure(Result, Each.Warps, false);
        }))
      return true;
    if (Searched.size() == MaxSearches ||
        !Searched.insert(Result.Subject->Guard).second)
      return false;
    auto Found = rangesPassing(Result.Subject->Guard, Launched, Sizes, Order,
                               SmallValues);
    if (!Found)
      return false;
    Other &New = Others.emplace_back(std::move(*Found));
    New.Warps = tellingWarps(Launched, New.Sizes, Order, SmallValues);
    return measure(Result, New.Warps, false);
  }

  std::deque<Warp> Telling;

private:
  struct Other {
    ParameterRanges Sizes;
    std::deque<Warp> Warps;
  };

  const LaunchConfig &Launched;
  const ParameterRanges &Sizes;
  LaneOrder Order;
  bool SmallValues;
  std::deque<Warp> Interior;
  std::deque<Other> Others;
  llvm::SmallPtrSet<const Term *, MaxSearches> Searched;
};

} // namespace

static Prediction predictAccess(const Access &A, Instructions Moves,
                                Witnesses &Warps) {
  Prediction Result{.Subject = &A, .Moves = Moves};
  if (A.Size == 0)
    Result.Reason = "the pointer is handed to code that is not followed";
  else if (A.space() == Space::Unknown)
    Result.Reason = "the pointer may not be to global memory";
  else if (!Warps.judge(Result))
    Result = {.Subject = &A,
              .State = Prediction::Unreached,
              .Reason = "no lane of the sampled warps comes here"};
  return Result;
}

/// Whether a guard holds only where the lanes of a warp fail to agree, as that
/// of the slow path behind a fast one does.
static bool followsFailedVote(const Term *Guard, const KernelTrace &Trace) {
  return !Trace.UnanimousVotes.empty() &&
         llvm::any_of(conjuncts(Guard), [&](const Term *Test) {
           const auto IsVote = [&](const Term *Zero) {
             return Zero->is(Op::Equal) && (*Zero)[1]->isConstant(0) &&
                    Trace.UnanimousVotes.contains((*Zero)[0]);
           };
           return IsVote(Test) ||
                  (Test->is(Op::Not) &&
                   llvm::any_of(conjuncts((*Test)[0]), [&](const Term *Part) {
                     return Part->is(Op::Not) && IsVote((*Part)[0]);
                   }));
         });
}

/// Whether an access is the wide one for aligned pointers, or its fallback.
static bool followsAlignmentTest(const Prediction &P,
                                 const KernelTrace &Trace) {
  const Term *Base = P.Subject->Address->Base;
  if (!Trace.TestedAligned.contains(Base))
    return false;
  bool Follows = P.Moves.Width == WidestInstruction;
  walk(P.Subject->Guard, [&](const Term *Part) {
    Follows |= alignmentTestedBy(Part) == Base;
    return !Follows;
  });
  return Follows && llvm::any_of(Trace.Accesses, [&](const Access &A) {
           return A.Address->Base == Base && A.Size >= WidestInstruction;
         });
}

/// Why the waste of an access is not known to be there, or empty. `Best` is the
/// same access with small run-time values.
static llvm::StringRef doubtAbout(const Prediction &P, const Prediction &Best,
                                  const KernelTrace &Trace) {
  if (followsFailedVote(P.Subject->Guard, Trace))
    return "it is made only if a vote of the warp fails";
  if (followsAlignmentTest(P, Trace))
    return "the code chooses wide accesses where the pointer is aligned";
  if (Trace.AssumedAligned.contains(P.Subject->Address->Base) &&
      llvm::AbsoluteValue(P.Pattern.Stride) <= WidestInstruction)
    return "the compiler may join accesses through a pointer that is declared "
           "to be aligned";
  if (Best.State == Prediction::Predicted &&
      Best.WhenAligned / Best.Ideal < P.WhenAligned / P.Ideal &&
      P.wastes(WastefulRatio) && !Best.wastes(WastefulRatio))
    return "the distance between threads is a run-time value that may well be "
           "one element";
  return "";
}

KernelPrediction predict(const KernelTrace &Trace, const ParameterRanges &Sizes,
                         const Layouts &Types, const LaunchConfig &Launched,
                         LaneOrder Order) {
  KernelPrediction Result{.Launched = Launched};
  Witnesses Usual(Launched, Sizes, Order, false);
  Witnesses SmallValues(Launched, Sizes, Order, true);
  std::vector<Prediction *> Uneven;
  Result.Accesses.reserve(Trace.Accesses.size());
  for (const auto [A, Moves] :
       llvm::zip(Trace.Accesses, instructionsOf(Trace, Types))) {
    if (A.space() == Space::Constant || A.space() == Space::Host)
      continue;
    Prediction &P =
        Result.Accesses.emplace_back(predictAccess(A, Moves, Usual));
    for (const Loop *Around = A.Inside; Around; Around = Around->Parent)
      // The compiler lifts a load out of the loops that do not move it.
      if (A.writes() || P.Repeats > 1 || changesIn(A.Address, *Around))
        P.Repeats *= Usual.Telling.front().iterationsOf(*Around);
    if (Launched.Views.contains(A.Address->Base)) {
      P.State = Prediction::Unknown;
      P.Reason = "the tensor is a view, with strides of its own";
    }
    if (P.State == Prediction::Predicted && P.wastes(1)) {
      Prediction Best = predictAccess(A, Moves, SmallValues);
      P.Reason = doubtAbout(P, Best, Trace);
      if (!P.Reason.empty()) {
        P.State = Prediction::Unknown;
      } else if (Best.State == Prediction::Predicted &&
                 Best.Pattern.Stride < P.Pattern.Stride &&
                 Best.Pattern.Stride == Types.sizeOf(A.Element)) {
        // The structs waste sectors even side by side. Only that is certain.
        Best.Repeats = P.Repeats;
        P = Best;
        continue;
      }
      P.Pattern.Varies |= Best.Pattern.Stride != P.Pattern.Stride;
    }
    if (P.State == Prediction::Predicted && P.Uneven &&
        A.space() != Space::Local)
      Uneven.push_back(&P);
  }
  refine(Uneven, Launched, Sizes, Order);
  return Result;
}

} // namespace cudalint
