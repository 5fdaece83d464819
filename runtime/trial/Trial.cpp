#include "runtime/trial/Trial.h"
#include "runtime/base/Text.h"
#include "runtime/trial/KernelVariant.h"

namespace cudalint::verify {
namespace {

using Clock = std::chrono::steady_clock;

/// A race shows in some runs only.
constexpr int OriginalRepeats = 2, RewriteRuns = 3;
constexpr int ConversionRounds = 7;
/// Lets the clocks rise from idle.
constexpr Seconds WarmUp{0.05};
/// What a block can have unless the program asks for more.
constexpr unsigned UsualSharedBytes = 48 << 10;

class TrialRunner {
public:
  TrialRunner(const Trial &T, const StepListener &Announce)
      : T(T), Announce(Announce), Gpu(T.DeviceOrdinal), Helpers(Gpu, T.Support),
        Evidence(T.C.Tolerance) {}

  Outcome run() {
    Activity = "loading";
    begin(Party::Original).emplace(T.Original, nullptr);
    begin(Party::Rewrite).emplace(T.Rewritten, &T.C);
    for (const Scenario &S : T.Scenarios)
      check(S);
    for (const Variation &V : T.Variations)
      if (V.Skipped.empty() && Evidence.decide().passed())
        if (std::string Why = vary(V.Launch); !Why.empty())
          Skipped[V.Launch.Name] = Why;
    Outcome O = Evidence.decide();
    if (O.passed() && T.Timed)
      O = timeAndDecide();
    O.Skipped = Skipped;
    return O;
  }

private:
  Outcome timeAndDecide() {
    if (!Space || &Space->arena().S != &T.Scenarios.back())
      check(T.Scenarios.back());
    Timing Time = time();
    Outcome O = Evidence.decide();
    if (O.passed())
      O.Time = Time;
    else
      O.Reason += ", after timing";
    return O;
  }

  std::optional<KernelVariant> &begin(Party Who) {
    Announce({int(Who), Activity, T.Limit});
    return Who == Party::Original ? Original : Rewritten;
  }

  /// Ends a run whose kernel has been launched.
  void finish(const KernelVariant &Who) {
    synchronize();
    Who.collect();
    Space->checkGuards();
  }

  void runOnce(Party Which) {
    KernelVariant &Who = *begin(Which);
    Who.prepare();
    Who.launch();
    finish(Who);
  }

  void runOriginal(const Scenario &S, Comparison &Into) {
    Activity = titleOf(S);
    Announce({int(Party::Runtime), Activity});
    Space.emplace(Helpers, S.kernelOr(T.K), S, T.C.Layouts);

    begin(Party::Original)->bind(*Space);
    runOnce(Party::Original);
    Into.sawOutputs(Space->keepAsExpected());
    repeatOriginal(Into);
  }

  void repeatOriginal(Comparison &Into) {
    for (int I = 0; I < OriginalRepeats; ++I) {
      runOnce(Party::Original);
      Into.sawOriginal(Space->compareWithExpected(false));
    }
  }

  void runRewrite(const Scenario &S, Comparison &Into) {
    begin(Party::Rewrite);
    if (std::string Lack = shortage(S); !Lack.empty())
      throw Error("{}", Lack);
    Rewritten->bind(*Space);
    for (int I = 0; I < RewriteRuns; ++I) {
      runOnce(Party::Rewrite);
      Into.sawRewrite(Space->compareWithExpected(true));
    }
  }

  /// Why the rewrite cannot take the original's place in a launch like this.
  std::string shortage(const Scenario &S) const {
    const Geometry &Launch = S.Inputs.Launch;
    if (!T.C.KernelName.empty())
      return "";
    if (Rewritten->mostThreads() <
        std::min(Launch.threadsInBlock(), Original->mostThreads()))
      return text("its registers or launch bounds allow {} threads in a block, "
                  "and the original's allow {}",
                  Rewritten->mostThreads(), Original->mostThreads());
    unsigned Before = Original->staticSharedBytes() + Launch.SharedBytes;
    unsigned After = Rewritten->staticSharedBytes() + Launch.SharedBytes;
    if ((T.K.SharedBytes || S.Recorded) && Before <= UsualSharedBytes &&
        After > UsualSharedBytes)
      return text("it needs {} bytes of shared memory, and a block has {}",
                  After, UsualSharedBytes);
    return "";
  }

  void check(const Scenario &S) {
    runOriginal(S, Evidence);
    runRewrite(S, Evidence);
  }

  /// Returns why the variation proves nothing, if it does not.
  std::string vary(const Scenario &S) {
    std::string Lack = shortage(S);
    if (!Lack.empty() && T.C.assumes("resources"))
      return "the rewrite assumes resources to spare";
    if (S.Inputs.Launch.threadsInBlock() > Original->mostThreads()) {
      // The original's own limit lies between the rewrite's and this block.
      Activity = text("in blocks of {} threads", Original->mostThreads());
      if (begin(Party::Rewrite)->mostThreads() < Original->mostThreads())
        throw Error("{}", Lack);
      return "the original cannot launch";
    }

    Comparison Own = Evidence;
    try {
      runOriginal(S, Own);
    } catch (const Error &Failure) {
      // After a fault this throws too, and the trial starts again without `S`.
      synchronize();
      return text("the original failed: {}", Failure.what());
    }
    if (Own.refusal().empty())
      runRewrite(S, Own);
    // What reads memory that it has not set may repeat until another has run.
    if (!Own.decide().passed())
      repeatOriginal(Own);
    std::string Refusal = Own.refusal();
    if (Refusal.empty())
      Evidence = Own;
    return Refusal;
  }

  double timeOnce(Party Which) {
    KernelVariant &Who = *begin(Which);
    Who.prepare();
    return Helpers.time([&] { Who.launch(); });
  }

  Timing time() {
    Activity = "during timing";
    for (auto Start = Clock::now(); Clock::now() - Start < WarmUp;) {
      timeOnce(Party::Original);
      timeOnce(Party::Rewrite);
    }

    PairedTimes Times;
    auto Start = Clock::now();
    // Each kernel goes first as often as the other, and the rewrite goes last.
    do {
      double Before = timeOnce(Party::Rewrite);
      Times.add(timeOnce(Party::Original), Before);
      Before = timeOnce(Party::Original);
      Times.add(Before, timeOnce(Party::Rewrite));
    } while (!Times.suffices(Seconds(Clock::now() - Start).count()));
    finish(*Rewritten);
    Evidence.sawRewrite(Space->compareWithExpected(true));

    const Plan &Timed = T.Scenarios.back().Inputs;
    Timing Result{Times.compare(),
                  trafficOf(T.K, Timed, {}),
                  trafficOf(T.K, Timed, T.C.Layouts),
                  {}};
    if (!T.C.Layouts.empty() && !T.C.Layouts.front().Pitch) {
      Announce({int(Party::Runtime), Activity});
      std::vector<double> Rounds;
      for (int I = 0; I < ConversionRounds; ++I)
        Rounds.push_back(Helpers.time([&] { Space->convertAsNeeded(); }));
      Result.Conversion = median(Rounds);
    }
    return Result;
  }

  const Trial &T;
  const StepListener &Announce;
  Context Gpu;
  HelperKernels Helpers;
  Comparison Evidence;
  std::optional<KernelVariant> Original, Rewritten;
  std::optional<Workspace> Space;
  std::string Activity;
  std::map<std::string, std::string> Skipped;
};

} // namespace

std::string titleOf(const Scenario &S) {
  return text("in the {} scenario", S.Name);
}

Outcome Trial::run(const StepListener &Announce) const {
  Announce({int(Party::Runtime), "starting the GPU"});
  TrialRunner Runner(*this, Announce);
  Outcome Result = Runner.run();
  Announce({int(Party::Runtime), "releasing the GPU"});
  return Result;
}

} // namespace cudalint::verify
