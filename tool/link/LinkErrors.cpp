// Tells a unit what its external functions do with the last error, and what the
// callers of its own do with the errors that those leave.

#include "tool/link/Link.h"

using namespace llvm;

namespace cudalint {
namespace {

/// How many files a call is followed through.
constexpr unsigned MaxHops = 6;

class ErrorLinker {
public:
  explicit ErrorLinker(Link &View) : View(View) {}

  void run(Imports &Into) {
    addEffects(Into);
    for (const Export &Function : View.Own.Exports) {
      const Linked Own{View.File, &View.Own, &Function};
      if (launchLeftBy(Own, 0))
        judgeCallers(Own, Into);
    }
  }

private:
  /// Whether a function that `From` calls tests the last error.
  Likelihood tests(const Linked &From, const External &Callee, unsigned Hops) {
    const std::vector<Neighbour> &Definers =
        View.Names.definersOf(From.File, Callee);
    // A checker may use a macro from outside the project.
    const auto MayTest = [&](const Neighbour &N) {
      return (N.Does & Fetches) != 0 ||
             (N.ShowsCuda && Callee.Tests != Likelihood::No);
    };
    if (!Definers.empty() && none_of(Definers, MayTest))
      return Likelihood::No;
    const Linked Function = View.define(From, Callee.Id.Usr, MayTest);
    // Of several definitions, or of one that was not read, any may be linked.
    const auto MayFetch = [&](const Neighbour &N) {
      if ((N.Does & Fetches) == 0)
        return false;
      const UnitSummary *Unit = View.summaryOf(N);
      return !Unit || Unit->exported(Callee.Id.Usr);
    };
    if (!Function || Hops == MaxHops)
      return any_of(Definers, MayFetch) ? Likelihood::Yes : Callee.Tests;
    const Likelihood Own = Function.Function->Errors.Tests;
    if (Own == Likelihood::Yes || Function.body().Steps.empty())
      return Own;
    const auto [Known, IsNew] =
        Tests.try_emplace(Function.Function, Likelihood::No);
    for (const SummaryStep &Step : Function.body().Steps)
      if (const External *Inner = Function.Unit->external(Step.Callee.Usr);
          Inner && IsNew && Known->second != Likelihood::Yes)
        Known->second =
            std::max(Known->second, tests(Function, *Inner, Hops + 1));
    return Known->second;
  }

  bool testsThroughExternals(const Linked &From) {
    return any_of(From.Unit->Externals, [&](const External &Callee) {
      return Callee.IsCalled && tests(From, Callee, 0) != Likelihood::No;
    });
  }

  /// The effect that names a launch whose error waits when the function
  /// returns.
  const ErrorEffect *launchLeftBy(const Linked &Function, unsigned Hops) {
    if (!Function || Hops == MaxHops)
      return nullptr;
    if (!Function.Function->Errors.Launched.empty())
      return &Function.Function->Errors;
    const auto [Known, IsNew] = Left.try_emplace(Function.Function, nullptr);
    if (!IsNew)
      return Known->second;
    // The last call comes first, and one that tests ends the search.
    for (const std::string &Usr : Function.Function->PassesOn) {
      const External *Callee = Function.Unit->external(Usr);
      if ((Known->second = launchLeftTo(Function, Usr, Hops + 1)) ||
          (Callee && tests(Function, *Callee, 0) != Likelihood::No))
        break;
    }
    return Known->second;
  }

  /// The same for a callee, if it is the caller's job to test it.
  const ErrorEffect *launchLeftTo(const Linked &Caller, StringRef Usr,
                                  unsigned Hops) {
    const Linked Callee = View.define(Caller, Usr, [](const Neighbour &N) {
      return (N.Does & Launches) != 0 && N.ShowsCuda;
    });
    return Callee && !Callee.Function->AnswersForItself
               ? launchLeftBy(Callee, Hops)
               : nullptr;
  }

  void addEffects(Imports &Into) {
    const Linked Own{View.File, &View.Own};
    const ArrayRef<External> Callees = View.Own.Externals;
    const bool LeavesErrors = any_of(Callees, [&](const External &Callee) {
      return Callee.Fate != ErrorFate::Tested &&
             launchLeftTo(Own, Callee.Id.Usr, 0);
    });
    // One that is left to the unit's own callers is reported only where it is
    // the exception.
    const bool ReportsCalls =
        LeavesErrors && any_of(Callees, [&](const External &Callee) {
          return Callee.IsCalled && Callee.Fate != ErrorFate::Exported &&
                 launchLeftTo(Own, Callee.Id.Usr, 0);
        });
    for (const External &Callee : Callees) {
      const ErrorEffect Presumed{Callee.Tests};
      ErrorEffect Real = Presumed;
      if (!Callee.IsCalled)
        continue;
      if (ReportsCalls || Callee.MayFollowError)
        Real.Tests = tests(Own, Callee, 0);
      if (const ErrorEffect *Launch =
              ReportsCalls ? launchLeftTo(Own, Callee.Id.Usr, 0) : nullptr) {
        Real.Launched = Launch->Launched;
        Real.LaunchedAt = Launch->LaunchedAt;
      }
      // A check that is added after a launch must not fetch a stale error.
      const bool MayPrecedeCheck = ReportsCalls || Callee.MayFollowError;
      if (Callee.LosesStatus || MayPrecedeCheck)
        if (const Linked Function = View.define(
                Own, Callee.Id.Usr, std::mem_fn(&Neighbour::ShowsCuda))) {
          Real.MayFail = Function.Function->Errors.MayFail;
          Real.IsTeardown = Function.Function->Errors.IsTeardown;
          Real.LeavesStaleError = Function.Function->Errors.LeavesStaleError;
        }
      if (Real != Presumed)
        Into.Effects.push_back({Callee.Id.Usr, std::move(Real)});
    }
  }

  /// A file that uses CUDA reports a call that it does not check. For any other
  /// the launch is the place.
  void judgeCallers(const Linked &Function, Imports &Into) {
    const Export &Own = *Function.Function;
    bool IsSeenTo = false, IsLost = false, IsOpen = false;
    for (const Neighbour &Caller : View.callersOf(Function)) {
      const bool Reports = Caller.ShowsCuda && !Own.AnswersForItself;
      if (Reports && Own.IsLeftToCallers)
        continue;
      const External *Call = View.callIn(Caller, Function);
      // A call that the parse did not see may lie under another build's macro.
      if (!Call) {
        const UnitSummary *Unit = View.summaryOf(Caller);
        IsSeenTo |= (Caller.Does & Fetches) != 0 &&
                    !(Unit && (Unit->external(Own.Body.Id.Usr) ||
                               Unit->exported(Own.Body.Id.Usr)));
        continue;
      }
      if (Reports || Call->Fate == ErrorFate::Tested ||
          testsThroughExternals({Caller.File, View.summaryOf(Caller)}))
        IsSeenTo = true;
      else
        (Call->Fate == ErrorFate::Lost ? IsLost : IsOpen) = true;
    }
    if (IsLost)
      Into.Unchecked.push_back(Own.Body.Id.Usr);
    else if (!Own.IsLeftToCallers &&
             (IsOpen ? !Own.AnswersForItself : IsSeenTo))
      Into.LeftToCallers.push_back(Own.Body.Id.Usr);
  }

  Link &View;
  std::map<const Export *, Likelihood> Tests;
  std::map<const Export *, const ErrorEffect *> Left;
};

} // namespace

void linkErrors(Link &View, Imports &Into) { ErrorLinker(View).run(Into); }

} // namespace cudalint
