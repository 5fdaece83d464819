#include "runtime/inputs/Scenario.h"
#include "runtime/base/Text.h"
#include "runtime/inputs/Overlap.h"

namespace cudalint::verify {
namespace {

/// Where a problem stops growing.
struct Budget {
  /// Growth ends at the first plan that reaches this.
  uint64_t Footprint;
  /// Growth ends before a plan that passes one of these.
  double Work, SerialWork;
};

/// Several blocks along each axis, in well under a millisecond.
constexpr Budget Medium{256 << 10, 0x1p26, 0x1p14};
/// The work of a badly coalesced kernel that runs for about 50 ms.
constexpr double MostWork = 0x1p33, MostSerialWork = 0x1p17;
constexpr uint64_t CacheMultiple = 4;
constexpr int64_t LargestScale = 1 << 28;
/// A round size is a whole number of warps.
constexpr int64_t LeastScale = 4, LeastRoundScale = 32;

bool sameProblem(const Plan &A, const Plan &B) {
  return A.Env.Variables == B.Env.Variables && A.Launch == B.Launch;
}

class Search {
public:
  Search(const Kernel &K, const ScenarioOptions &Options)
      : K(K), Options(Options), Chooser(K, Options.Given) {}

  /// The valid plans of one kind of shape, smallest first, up to a budget.
  std::vector<Plan> ladder(Shape S, Budget Limit) {
    std::vector<Plan> Plans;
    for (S.Scale = S.Round ? LeastRoundScale : LeastScale;
         S.Scale <= LargestScale; S.Scale *= 2) {
      std::optional<Plan> P = attempt(S);
      if (!P || (!Plans.empty() && sameProblem(*P, Plans.back())))
        continue;
      if (!Plans.empty() &&
          (P->Work > Limit.Work || P->SerialWork > Limit.SerialWork))
        break;
      Plans.push_back(*P);
      if (P->footprint() >= Limit.Footprint)
        break;
    }
    return Plans;
  }

  /// The least regular shape in which the fewest stores overlap.
  Shape pickShape() {
    std::optional<Shape> Best;
    for (bool Round : {false, true})
      for (bool Equal : {false, true}) {
        if ((Options.RoundOnly && !Round) || (Best && Overlaps == 0))
          continue;
        Shape S{0, Round, Equal, 0};
        std::vector<Plan> Plans = ladder(S, Medium);
        if (Plans.empty())
          continue;
        // Sizes that overlap rows in one order leave gaps in the other.
        unsigned Count = countOverlappingStores(K, Plans.back());
        if (Plans = ladder({0, Round, Equal, 1}, Medium); !Plans.empty())
          Count = std::max(Count, countOverlappingStores(K, Plans.back()));
        if (!Best || Count < Overlaps) {
          Best = S;
          Overlaps = Count;
        }
      }
    if (!Best)
      throw Error("{}", Refusal);
    return *Best;
  }

  /// Drops the plans that race more than the picked shape has to.
  std::optional<Plan> firstSound(const std::vector<Plan> &Plans) const {
    for (const Plan &P : Plans)
      if (countOverlappingStores(K, P) <= Overlaps)
        return P;
    return std::nullopt;
  }

private:
  std::optional<Plan> attempt(Shape S) {
    try {
      Plan P = Chooser.plan(S);
      if (P.memory() > Options.MemoryBytes)
        throw Error("the buffers would take {} MiB, and the limit is {} MiB",
                    P.memory() >> 20, Options.MemoryBytes >> 20);
      if (P.LiveAccesses == 0)
        throw Error("no thread would access memory");
      if (!P.stores() && std::ranges::any_of(K.Accesses, &Access::Writes))
        throw Error("no thread would store");
      // A rewrite's grid may reach its limit before the original's does.
      if (S.Scale > LeastRoundScale)
        for (const Candidate &C : K.Candidates)
          P.Launch.after(C.Launch);
      return P;
    } catch (const Error &Failure) {
      if (Refusal.empty())
        Refusal = Failure.what();
      return std::nullopt;
    }
  }

  const Kernel &K;
  const ScenarioOptions &Options;
  VariableChooser Chooser;
  unsigned Overlaps = 0;
  std::string Refusal;
};

} // namespace

std::vector<Scenario> chooseScenarios(const Kernel &K,
                                      const ScenarioOptions &Options) {
  if (K.Unsupported)
    throw Error("{}", *K.Unsupported);
  Search Find(K, Options);
  Shape S = Find.pickShape();

  std::vector<Scenario> Result;
  auto Add = [&](const char *Name, const std::vector<Plan> &Preferred,
                 bool Signed) {
    if (std::optional<Plan> P = Find.firstSound(Preferred))
      Result.push_back({Name, *P, 16 * Options.Seed + Result.size(), Signed});
  };
  auto LargestFirst = [&](Shape Of, Budget Limit) {
    std::vector<Plan> Plans = Find.ladder(Of, Limit);
    std::ranges::reverse(Plans);
    return Plans;
  };
  const char *Name = S.Round ? "round" : "odd";
  Add("tiny", Find.ladder({0, S.Round, S.Equal, 2}, Medium), false);
  Add(Name, LargestFirst({0, S.Round, S.Equal, 1}, Medium), true);
  Add(Name, LargestFirst(S, Medium), false);
  Add("large",
      LargestFirst({0, true, true, 0},
                   {CacheMultiple * Options.CacheBytes / Options.Shrink,
                    MostWork / Options.Shrink, MostSerialWork}),
      false);

  if (std::ranges::all_of(Result, [&](const Scenario &Each) {
        return sameProblem(Each.Inputs, Result[0].Inputs);
      })) {
    // One run with each kind of data is enough.
    Result.resize(std::min<size_t>(Result.size(), 3));
    for (Scenario &Each : Result)
      Each.Name = "fixed";
  }
  return Result;
}

std::optional<Plan> chooseWidePlan(const Kernel &K,
                                   const ScenarioOptions &Options) {
  constexpr double Threads = 2048;
  constexpr Budget Wide{64 << 20, Medium.Work, Medium.SerialWork};
  Search Find(K, Options);
  std::vector<Plan> Plans = Find.ladder(Find.pickShape(), Wide);
  auto Fills = std::ranges::find_if(Plans, [&](const Plan &P) {
    return P.Launch.threads() > Threads && P.footprint() > 16 * Threads;
  });
  if (Fills != Plans.end())
    return *Fills;
  return Plans.empty() ? std::nullopt : std::optional(Plans.back());
}

} // namespace cudalint::verify
