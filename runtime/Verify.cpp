#include "runtime/Verify.h"
#include "runtime/base/Text.h"
#include "runtime/trial/Arena.h"
#include "runtime/trial/Trial.h"
#include <set>

namespace cudalint::verify {
namespace {

using ProgressSink = std::function<void(const std::string &)>;

/// The arena exists three times, and a layout can double it.
constexpr uint64_t MemoryShare = 8;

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
    for (Entry &E : Result.Entries) {
      auto Start = std::chrono::steady_clock::now();
      if (E.Result.Result == Verdict::Ready)
        examine(E);
      E.Elapsed = Seconds(std::chrono::steady_clock::now() - Start).count();
    }
    return Result;
  }

private:
  /// Adds a kernel's candidates, each ready or with the reason why it is not.
  void enter(const Kernel &K) {
    Progress(text("choosing inputs for {}", K.Name));
    std::vector<Scenario> Scenarios;
    bool Needed = false;
    for (const Candidate &C : K.Candidates) {
      Outcome O = Outcome::of(Verdict::Ready, "");
      try {
        if (Scenarios.empty())
          Scenarios = chooseScenarios(K, Sizing);
        // What cannot be laid out is no fault of either kernel.
        for (const Scenario &S : Scenarios) {
          Arena Places(K, S, C.Layouts);
          Places.fills(0);
          Places.arguments(0, std::vector<uint64_t>(K.Buffers.size()), true);
        }
        Needed = true;
      } catch (const Error &Failure) {
        O = Outcome::of(Verdict::NotVerified,
                        text("no inputs could be made: {}", Failure.what()));
      }
      Result.Entries.push_back({&K, &C, Scenarios, O});
    }
    if (Needed)
      Compiled.request(K);
  }

  void examine(Entry &E) {
    Trial T{*E.K, *E.C,    E.Scenarios,           {},
            {},   Support, Options.DeviceOrdinal, Options.Limit};
    Party Blamed = Party::Original;
    try {
      T.Original = Compiled.original(*E.K);
      Blamed = Party::Rewrite;
      T.Rewritten = Compiled.rewritten(*E.K, *E.C);
    } catch (const Error &Failure) {
      E.Result = blame(Blamed, Failure.what());
      return;
    }
    if (Options.DryRun)
      return;

    IsolatedResult Run = attempt(E, T);
    E.Result = outcomeOf(Run);
    if (Run.Value || Run.TimedOut ||
        Party(Run.LastStep.Kind) != Party::Original)
      return;
    // Many kernels need sizes that are whole tiles or vectors.
    std::vector<Scenario> Odd = E.Scenarios;
    if (!useRoundSizes(E))
      return;
    Outcome Second = outcomeOf(attempt(E, T));
    if (Second.Result == Verdict::NotVerified) {
      E.Scenarios = Odd;
      return;
    }
    Second.Reason += text("{}only round sizes were tried, because {}",
                          Second.Reason.empty() ? "" : "\n", E.Result.Reason);
    E.Result = Second;
  }

  bool useRoundSizes(Entry &E) const {
    if (!std::ranges::count(E.Scenarios, "odd", &Scenario::Name))
      return false;
    ScenarioOptions Round = Sizing;
    Round.RoundOnly = true;
    try {
      E.Scenarios = chooseScenarios(*E.K, Round);
      return true;
    } catch (const Error &) {
      return false;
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
