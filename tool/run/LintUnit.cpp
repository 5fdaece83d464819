#include "tool/run/LintUnit.h"
#include "tool/run/DebugFiles.h"
#include "tool/run/LibraryPlan.h"
#include "tool/run/ResultCache.h"
#include "tool/support/Archive.h"
#include "tool/support/CacheFolder.h"
#include "tool/support/Paths.h"
#include "tool/support/Progress.h"
#include "tool/support/Workers.h"
#include "tool/worker/LintPass.h"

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

static UnitResult lintHere(const LintedUnit &Job, const LintSettings &Settings,
                           const Overlay &Texts, FileProbes &Probes,
                           const ImportSource *Source, raw_ostream *Traces) {
  std::optional<Imports> Imported;
  const auto Import = [&](const UnitSummary &Summary) {
    if (!Imported && !Job.IsSummaryOnly)
      Imported = Source ? Source->Guess(Job, Summary) : Job.Result.Imported;
    return Imported;
  };
  auto Lint = [&](Pass Side, PassResult &Into) {
    return parse(
        Job.Input, Side, Settings.Parse, Texts,
        [&](const ParsedUnit &Parsed) {
          Into = lintPass(Parsed, Job.Input, Job.Checks, Settings.Wanted,
                          Import, Traces);
          refuseFixesWithSkippedLaunches(Into);
        },
        &Probes);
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

void lintUnits(ArrayRef<LintedUnit *> Units, const LintSettings &Settings,
               const Overlay &Texts, const ImportSource *Source) {
  std::optional<ResultCache> Cache;
  if (Settings.CacheResults && Texts.empty() && !Units.empty())
    Cache.emplace(Settings);
  std::vector<LintedUnit *> Left;
  for (LintedUnit *U : Units) {
    std::optional<UnitResult> Stored = Cache ? Cache->find(*U) : std::nullopt;
    if (!Stored || (!Source && Stored->Imported != U->Result.Imported)) {
      Left.push_back(U);
      continue;
    }
    U->Result = std::move(*Stored);
    if (Source)
      Source->Learn(*U);
  }
  if (Left.empty())
    return;
  if (Source)
    Source->Prepare(Left);

  if (Settings.Parse.Shortcuts && Texts.empty())
    planLibraries(Left, Settings);
  Progress Bar(Left.size());
  runInWorkers(
      Left.size(), Settings.Jobs, {Settings.TimeLimit, Settings.MemoryLimit},
      [&](size_t I) {
        FileProbes Probes;
        auto Lint = [&](raw_ostream *Traces) {
          return lintHere(*Left[I], Settings, Texts, Probes, Source, Traces);
        };
        UnitResult Result = Settings.DebugDir.empty() || !Texts.empty() ||
                                    Left[I]->IsSummaryOnly
                                ? Lint(nullptr)
                                : lintWithDebugFiles(Left[I]->Input.File,
                                                     Settings.DebugDir, Lint);
        if (Cache)
          Cache->store(*Left[I], Result, Probes);
        return serialise(std::move(Result));
      },
      [&](size_t I, Expected<std::string> Bytes) {
        if (!Bytes)
          Left[I]->Result = {.Failure = toString(Bytes.takeError())};
        else
          Left[I]->Result = deserialise<UnitResult>(*Bytes).value_or(
              UnitResult{.Failure = "the worker's answer was cut short"});
        if (Source)
          Source->Learn(*Left[I]);
        Bar.advance(displayPath(Left[I]->Input.File));
      });
  if (Cache)
    pruneCacheDir(Settings.Parse.CacheDir);
}

} // namespace cudalint
