#include "tool/run/LintUnit.h"

using namespace llvm;

namespace cudalint {

/// A fix cannot have changed a launch that the preprocessor skipped.
static void refuseFixesWithSkippedLaunches(PassResult &Pass) {
  for (FindingResult &F : Pass.Result.Findings)
    erase_if(F.Fixes, [&](const FixResult &Fix) {
      bool Misses = any_of(Fix.ChangedInterfaces, [&](const ChangedKernel &K) {
        return Pass.Skipped.Launched.contains(unqualified(K.Id.Name));
      });
      if (Misses)
        F.Refusals.push_back(
            {Fix.Rewrite, "a launch is in an inactive #if branch"});
      return Misses;
    });
}

/// Adds what only the host pass saw. Its view of a kernel wins only where it
/// alone saw a launch, as it reads the host's side of device functions.
static void addHostPass(PassResult &Device, UnitResult Host) {
  UnitResult &Result = Device.Result;
  std::set<KernelId> FromDevice, FromHost;
  for (const KernelResult &K : Result.Kernels)
    FromDevice.insert(K.Id);
  for (const KernelResult &K : Host.Kernels)
    if (!FromDevice.contains(K.Id) ||
        (K.Problem.empty() &&
         Device.Skipped.LaunchedInOtherPass.contains(unqualified(K.Id.Name))))
      FromHost.insert(K.Id);

  erase_if(Result.Kernels,
           [&](const KernelResult &K) { return FromHost.contains(K.Id); });
  erase_if(Result.Findings,
           [&](const FindingResult &F) { return FromHost.contains(F.Kernel); });
  for (KernelResult &K : Host.Kernels)
    if (FromHost.contains(K.Id))
      Result.Kernels.push_back(std::move(K));
  for (FindingResult &F : Host.Findings)
    if (F.Kernel.Name.empty() || FromHost.contains(F.Kernel))
      Result.Findings.push_back(std::move(F));

  for (UserFile &File : Host.Files)
    if (!is_contained(map_range(Result.Files, std::mem_fn(&UserFile::Path)),
                      File.Path))
      Result.Files.push_back(std::move(File));
  for (std::string &Name : Host.MissingHeaders)
    if (!is_contained(Result.MissingHeaders, Name))
      Result.MissingHeaders.push_back(std::move(Name));
  if (Result.Errors == 0) {
    Result.FirstError = Host.FirstError;
    Result.UnknownName = Host.UnknownName;
  }
  Result.Errors = std::max(Result.Errors, Host.Errors);
  append_range(Result.UnseenKernels, Host.UnseenKernels);
  erase_if(Result.UnseenFunctions, [&](const UnseenCode &Function) {
    return none_of(Host.UnseenFunctions, [&](const UnseenCode &Other) {
      return Other.Id == Function.Id;
    });
  });
  append_range(Result.Callables, Host.Callables);
  append_range(Result.DamagedFunctions, Host.DamagedFunctions);
  append_range(Result.ExternalKernels, Host.ExternalKernels);
}

UnitResult lintHere(const LintedUnit &Job, const LintSettings &Settings,
                    const Overlay &Texts, Importer Import, FileProbes &Probes,
                    PausedParse *Paused, raw_ostream *Traces) {
  // Changed texts are linted to see that all of the code still compiles.
  Purpose Wanted = Job.IsSummaryOnly ? Purpose::Summary
                   : Texts.empty() && Settings.Wanted.Continued.Type.empty()
                       ? Purpose::Findings
                       : Purpose::Fixes;
  std::optional<UnitSummary> Summary;
  const auto LintOnce = [&](Pass Side, PassResult &Into) {
    return parse(
        Job.Input, Side, Wanted, Settings.Parse, Texts,
        [&](const ParsedUnit &Parsed) {
          Into = lintPass(Parsed, Job.Input, Job.Checks, Settings.Wanted,
                          Summary, Import, Traces);
          refuseFixesWithSkippedLaunches(Into);
        },
        Probes, Paused);
  };
  const auto Lint = [&](Pass Side, PassResult &Into) {
    if (Error Failure = LintOnce(Side, Into); Failure || !Into.NeedsWholeParse)
      return Failure;
    Wanted = Purpose::Fixes;
    return LintOnce(Side, Into);
  };
  PassResult Device, Host;
  if (Error Failure = Lint(Pass::Device, Device))
    return {.Failure = toString(std::move(Failure))};
  if (Job.Input.Lang == Language::Cuda && Device.Skipped.OtherPassHasCudaCode) {
    if (Error Failure = Lint(Pass::Host, Host))
      return {.Failure = toString(std::move(Failure))};
    addHostPass(Device, std::move(Host.Result));
  }
  return std::move(Device.Result);
}

bool LintedUnit::reads(StringRef File) const {
  return any_of(Result.Files,
                [&](const UserFile &Read) { return Read.Path == File; });
}

} // namespace cudalint
