#include "runtime/Verify.h"
#include "runtime/base/Text.h"
#include "runtime/trial/Arena.h"
#include "runtime/trial/Replay.h"
#include "runtime/trial/Trial.h"
#include <set>

namespace cudalint::verify {
namespace {

using ProgressSink = std::function<void(const std::string &)>;

/// The arena exists three times, and a layout can double it.
constexpr uint64_t MemoryShare = 8;
constexpr Seconds ReportInterval{5};

/// What cannot be laid out is no fault of either kernel.
void checkPlaces(const Kernel &K, const Candidate &C,
                 const std::vector<Scenario> &Scenarios) {
  for (const Scenario &S : Scenarios) {
    Arena Places(K, S, C.Layouts);
    Places.fills(0);
    S.Inputs.Launch.after(C.Launch);
    for (const Transposition &Each : C.Transposed)
      Places.rowsOf(Each);
    Places.arguments(0, std::vector<uint64_t>(K.Buffers.size()), true);
  }
}

void addReason(Outcome &O, const std::string &Line) {
  O.Reason += (O.Reason.empty() ? "" : "\n") + Line;
}

class Verifier {
public:
  Verifier(const Bundle &B, const VerifyOptions &Options,
           const ProgressSink &Progress)
      : B(B), Options(Options), Progress(Progress), Compiled(B) {
    Result.Of = &B;
    Sizing.Given = Options.Given;
    Sizing.Seed = Options.Seed;
  }

  Report run() {
    std::string Architecture = Options.Architecture;
    if (!Options.DryRun) {
      Progress("measuring the GPU");
      const Device &Gpu =
          Result.Gpu.emplace(probeDevice(Options.DeviceOrdinal));
      Architecture = Gpu.Architecture;
      Sizing.CacheBytes = Gpu.CacheBytes;
      Sizing.MemoryBytes = Gpu.FreeBytes / MemoryShare;
    }
    for (const Kernel &K : B.Kernels)
      enter(K);
    if (Architecture.empty() || Compiled.size() == 0)
      return Result;

    Compiled.requestSupport();
    Compiled.run(Nvcc(Options.NvccPath, Architecture), Options.Jobs,
                 [&](size_t Finished) {
                   Progress(text("compiling for {}: {} of {}", Architecture,
                                 Finished, Compiled.size()));
                 });
    Support = Compiled.support();
    std::chrono::steady_clock::time_point Reported;
    for (Entry &E : Result.Entries) {
      auto Start = std::chrono::steady_clock::now();
      if (E.Result.Result == Verdict::Ready)
        examine(E);
      E.Elapsed = Seconds(std::chrono::steady_clock::now() - Start).count();
      if (Options.OnVerdicts && !Options.DryRun &&
          std::chrono::steady_clock::now() - Reported > ReportInterval) {
        Options.OnVerdicts(soFar());
        Reported = std::chrono::steady_clock::now();
      }
    }
    return Result;
  }

private:
  Report soFar() const {
    Report Partial = Result;
    for (Entry &E : Partial.Entries)
      if (E.Result.Result == Verdict::Ready)
        E = {E.K,
             E.C,
             {},
             Outcome::of(Verdict::NotVerified,
                         "the run was stopped before its turn")};
    return Partial;
  }

  /// Adds a kernel's candidates, each ready or with the reason why it is not.
  void enter(const Kernel &K) {
    Progress(text("choosing inputs for {}", K.Name));
    std::vector<Scenario> Scenarios = Options.Scenarios;
    std::optional<std::vector<Variation>> Variations;
    bool Needed = false;
    for (const Candidate &C : K.Candidates) {
      Outcome O = Outcome::of(Verdict::Ready, "");
      try {
        if (Options.Recorded) {
          Scenarios.clear();
          Scenarios = prepareReplays(K, C);
        } else {
          if (Scenarios.empty())
            Scenarios = chooseScenarios(K, Sizing);
          checkPlaces(K, C, Scenarios);
        }
        Needed = true;
      } catch (const Error &Failure) {
        O = Outcome::of(Verdict::NotVerified,
                        text("no inputs could be made: {}", Failure.what()));
      }
      Entry &E = Result.Entries.emplace_back(Entry{&K, &C, Scenarios, O});
      suggestCapture(E);
      if (O.Result != Verdict::Ready || Options.Recorded)
        continue;
      if (!Variations)
        Variations =
            chooseVariations(K, Sizing, Scenarios, B.Units[K.UnitIndex]);
      E.Variations = claimedBy(C, *Variations);
    }
    if (Needed)
      Compiled.request(K);
  }

  /// Returns the scenarios of all the kernel's launches.
  std::vector<Scenario> prepareReplays(const Kernel &K, const Candidate &C) {
    std::vector<Scenario> All;
    for (const CapturedLaunch *L : launchesOf(*Options.Recorded, K)) {
      const Replay &R = Replays[&C].emplace_back(K, C, *L, Options.Seed);
      checkPlaces(R.kernel(), R.Rewrite, R.Scenarios);
      std::ranges::copy(R.Scenarios, std::back_inserter(All));
    }
    return All;
  }

  void suggestCapture(Entry &E) const {
    if (E.Result.Result == Verdict::NotVerified && !Options.Recorded)
      addReason(E.Result,
                "to use the program's own data, run 'cuda-access-verify "
                "capture -o DIR -- PROGRAM', then pass --capture=DIR");
  }

  void examine(Entry &E) {
    Trial T{*E.K,         *E.C,    E.Scenarios,           {},
            {},           Support, Options.DeviceOrdinal, Options.Limit,
            Options.Timed};
    Party Blamed = Party::Original;
    try {
      T.Original = Compiled.original(*E.K);
      Blamed = Party::Rewrite;
      T.Rewritten = Compiled.rewritten(*E.K, *E.C);
      Compiled.checkSharedMemory(*E.K, *E.C);
    } catch (const Error &Failure) {
      E.Result = blame(Blamed, Failure.what());
      return;
    }
    if (Options.DryRun)
      return;
    if (Options.Recorded)
      replay(E, T);
    else
      synthesise(E, T);
    suggestCapture(E);
  }

  /// Launches differ in their buffers, so each has a trial of its own.
  void replay(Entry &E, const Trial &Built) const {
    const std::vector<Replay> &Launches = Replays.at(E.C);
    std::vector<Outcome> Outcomes;
    for (const Replay &R : Launches) {
      Trial T{R.kernel(),          R.Rewrite,       R.Scenarios,
              Built.Original,      Built.Rewritten, Support,
              Built.DeviceOrdinal, Built.Limit,     Built.Timed};
      T.Original.locate(R.kernel().Buffers);
      T.Rewritten.locate(R.kernel().Buffers);
      Outcomes.push_back(outcomeOf(attempt(E, T)));
    }
    size_t Decisive = decisiveAmong(Outcomes);
    E.Result = Outcomes[Decisive];
    for (size_t I = 0; I < Outcomes.size(); ++I)
      if (I != Decisive && Outcomes[I].Result == Verdict::NotVerified)
        addReason(E.Result,
                  text("{} shows nothing: {}",
                       Launches[I].Scenarios.back().Name, Outcomes[I].Reason));
    // The last scenario is the one that was timed.
    const std::vector<Scenario> &Last = Launches[Decisive].Scenarios;
    std::erase_if(E.Scenarios, [&](const Scenario &S) {
      return S.Recorded == Last[0].Recorded;
    });
    std::ranges::copy(Last, std::back_inserter(E.Scenarios));
  }

  void synthesise(Entry &E, const Trial &T) {
    // What keeps the original from running does so for all its rewrites.
    if (auto Known = Hopeless.find(E.K); Known != Hopeless.end()) {
      E.Result = Known->second;
      return;
    }
    IsolatedResult Run = attemptWithVariations(E, T);
    E.Result = outcomeOf(Run);
    if (E.Result.Result != Verdict::NotVerified || Run.TimedOut ||
        (!Run.Value && Party(Run.LastStep.Kind) != Party::Original))
      return;
    const Entry First = E;
    const auto Blames = [&](const Scenario &S) {
      return First.Result.Reason.find(titleOf(S)) != std::string::npos;
    };
    // On other inputs a race may give the same result each time, by chance.
    const bool Races = Run.Value && std::ranges::any_of(E.Scenarios, Blames);
    const auto Retry = [&](const char *How) {
      Outcome Again = outcomeOf(attemptWithVariations(E, T));
      if (Again.Result == Verdict::NotVerified || (Races && !Again.passed()))
        return false;
      addReason(Again, text("{}, because {}", How, First.Result.Reason));
      E.Result = Again;
      return true;
    };
    // Where the bundle cannot bound a buffer, a large problem may outgrow it.
    ScenarioOptions Other = Sizing;
    if (First.Scenarios.back().Name == "large" &&
        Blames(First.Scenarios.back()))
      for (Other.Shrink = 16; Other.Shrink <= 256; Other.Shrink *= 16)
        if (resize(E, Other) && Retry("the large problem was made smaller"))
          return;
    E = First;
    // Many kernels need sizes that are whole tiles or vectors.
    Other = Sizing;
    Other.RoundOnly = true;
    if (std::ranges::count(E.Scenarios, "odd", &Scenario::Name) &&
        std::ranges::any_of(E.Scenarios, Blames) && resize(E, Other) &&
        Retry("only round sizes were tried"))
      return;
    for (auto [Data, How] :
         {std::pair(Extreme::Least, "all integers in buffers were zero"),
          std::pair(
              Extreme::Most,
              "indices were the largest that fit and floats varied widely")}) {
      for (Scenario &S : E.Scenarios)
        S.Data = Data;
      for (Variation &V : E.Variations)
        V.Launch.Data = Data;
      if (Retry(How))
        return;
    }
    E = First;
    Hopeless[E.K] = First.Result;
  }

  bool resize(Entry &E, const ScenarioOptions &To) const {
    try {
      E.Scenarios = chooseScenarios(*E.K, To);
      E.Variations = claimedBy(*E.C, chooseVariations(*E.K, To, E.Scenarios,
                                                      B.Units[E.K->UnitIndex]));
      return true;
    } catch (const Error &) {
      return false;
    }
  }

  /// A fault ends the process, so each variation in which the original faults
  /// or hangs costs another trial.
  IsolatedResult attemptWithVariations(Entry &E, Trial T) const {
    T.Variations = E.Variations;
    for (;;) {
      IsolatedResult Run = attempt(E, T);
      if (Run.Value) {
        Outcome O = decodeOutcome(*Run.Value);
        for (Variation &V : E.Variations)
          if (O.Skipped.contains(V.Launch.Name))
            V.Skipped = O.Skipped[V.Launch.Name];
        return Run;
      }
      auto Culprit =
          std::ranges::find_if(E.Variations, [&](const Variation &V) {
            return V.Skipped.empty() && titleOf(V.Launch) == Run.LastStep.Title;
          });
      if (Culprit == E.Variations.end() ||
          Party(Run.LastStep.Kind) == Party::Rewrite)
        return Run;
      Culprit->Skipped = "the original failed: " + Run.Failure;
    }
  }

  IsolatedResult attempt(const Entry &E, const Trial &T) const {
    return runIsolated(
        [&](const StepListener &Announce) {
          return encodeOutcome(T.run(Announce));
        },
        [&](const Step &S) {
          Progress(text("[{}/{}] {}, {}: {}", &E - Result.Entries.data() + 1,
                        Result.Entries.size(), E.K->Name, E.C->Rewrite,
                        S.Title));
        });
  }

  static Outcome blame(Party Who, const std::string &Predicate) {
    if (Who == Party::Rewrite)
      return Outcome::of(Verdict::Failed, "the rewrite " + Predicate);
    return Outcome::of(Verdict::NotVerified,
                       text("the {} {}",
                            Who == Party::Original ? "original" : "runtime",
                            Predicate));
  }

  static Outcome outcomeOf(const IsolatedResult &Run) {
    if (Run.Value)
      return decodeOutcome(*Run.Value);
    return blame(Party(Run.LastStep.Kind),
                 text("failed {}: {}", Run.LastStep.Title, Run.Failure));
  }

  const Bundle &B;
  const VerifyOptions &Options;
  const ProgressSink &Progress;
  ScenarioOptions Sizing;
  Builds Compiled;
  std::map<const Candidate *, std::vector<Replay>> Replays;
  std::map<const Kernel *, Outcome> Hopeless;
  std::string_view Support;
  Report Result;
};

} // namespace

Overrides parseOverrides(const Bundle &B,
                         const std::vector<std::string> &Settings) {
  Overrides Result;
  for (const std::string &Setting : Settings) {
    size_t Equals = Setting.rfind('=');
    std::string Name = Setting.substr(0, Equals);
    std::string Digits = Setting.substr(Name.size() + (Equals != Setting.npos));
    char *End = nullptr;
    Number Value = std::strtold(Digits.c_str(), &End);
    if (Digits.empty() || *End || !(std::abs(Value) < 0x1p63L))
      throw Error("--set {}: expected NAME=NUMBER", Setting);

    std::set<std::string> Known;
    for (const Kernel &K : B.Kernels)
      for (const Variable &V : K.Variables) {
        Known.insert(V.Name);
        if (V.Name == Name && !V.Real && Value != std::trunc(Value))
          throw Error("--set {}: '{}' is an integer", Setting, Name);
      }
    if (!Known.contains(Name))
      throw Error("--set {}: no kernel leaves '{}' open; the bundle has {}",
                  Setting, Name,
                  Known.empty() ? "no variables"
                                : join({Known.begin(), Known.end()}, ", "));
    Result[Name] = Value;
  }
  return Result;
}

Report verifyBundle(const Bundle &B, const VerifyOptions &Options,
                    const ProgressSink &Progress) {
  return Verifier(B, Options, Progress).run();
}

} // namespace cudalint::verify
