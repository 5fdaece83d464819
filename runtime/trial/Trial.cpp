#include "runtime/trial/Trial.h"
#include "runtime/base/Text.h"
#include "runtime/trial/Contender.h"

namespace cudalint::verify {
namespace {

using Clock = std::chrono::steady_clock;

/// A race shows in some runs only.
constexpr int OriginalRepeats = 2, RewriteRuns = 3;
constexpr int ConversionRounds = 7;
/// Lets the clocks rise from idle.
constexpr Seconds WarmUp{0.05};

class Referee {
public:
  Referee(const Trial &T, const StepListener &Announce)
      : T(T), Announce(Announce), Gpu(T.DeviceOrdinal), Tools(Gpu, T.Support),
        Evidence(T.C.Tolerance) {}

  Outcome run() {
    Activity = "loading";
    begin(Party::Original).emplace(T.Original, nullptr);
    begin(Party::Rewrite).emplace(T.Rewritten, &T.C);
    for (const Scenario &S : T.Scenarios)
      check(S);
    if (Outcome O = Evidence.decide(); !O.passed() || !T.Timed)
      return O;

    Timing Time = time();
    Outcome O = Evidence.decide();
    if (O.passed())
      O.Time = Time;
    else
      O.Reason += ", after timing";
    return O;
  }

private:
  std::optional<Contender> &begin(Party Who) {
    Announce({int(Who), Activity, T.Limit});
    return Who == Party::Original ? Original : Rewritten;
  }

  /// Ends a run whose kernel has been launched.
  void finish(const Contender &Who) {
    synchronize();
    Who.collect();
    Space->checkGuards();
  }

  void runOnce(Party Which) {
    Contender &Who = *begin(Which);
    Who.prepare();
    Who.launch();
    finish(Who);
  }

  void check(const Scenario &S) {
    Activity = text("in the {} scenario", S.Name);
    Announce({int(Party::Runtime), Activity});
    Space.emplace(Tools, T.K, S, T.C.Layouts);

    begin(Party::Original)->bind(*Space);
    runOnce(Party::Original);
    Evidence.sawOutputs(Space->keepAsExpected());
    for (int I = 0; I < OriginalRepeats; ++I) {
      runOnce(Party::Original);
      Evidence.sawOriginal(Space->compareWithExpected(false));
    }

    begin(Party::Rewrite)->bind(*Space);
    for (int I = 0; I < RewriteRuns; ++I) {
      runOnce(Party::Rewrite);
      Evidence.sawRewrite(Space->compareWithExpected(true));
    }
  }

  double timeOnce(Party Which) {
    Contender &Who = *begin(Which);
    Who.prepare();
    return Tools.time([&] { Who.launch(); });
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
        Rounds.push_back(Tools.time([&] { Space->convertAsNeeded(); }));
      Result.Conversion = median(Rounds);
    }
    return Result;
  }

  const Trial &T;
  const StepListener &Announce;
  Context Gpu;
  Toolbox Tools;
  Judge Evidence;
  std::optional<Contender> Original, Rewritten;
  std::optional<Workspace> Space;
  std::string Activity;
};

} // namespace

Outcome Trial::run(const StepListener &Announce) const {
  Announce({int(Party::Runtime), "starting the GPU"});
  Referee Match(*this, Announce);
  Outcome Result = Match.run();
  Announce({int(Party::Runtime), "releasing the GPU"});
  return Result;
}

} // namespace cudalint::verify
