#include "tool/lint/Fixes.h"
#include "tool/fix/Diff.h"
#include "tool/lint/Page.h"
#include "tool/merge/Rank.h"
#include "tool/merge/Wording.h"
#include "tool/output/Formats.h"
#include "tool/support/OutputFile.h"
#include "tool/support/Paths.h"
#include "tool/verify/Bundle.h"
#include "tool/verify/Profile.h"
#include "tool/verify/Runtime.h"
#include "tool/verify/Winners.h"
#include "llvm/ADT/ScopeExit.h"

using namespace llvm;

namespace cudalint {

/// Under `--verify --fix`, what a winner leaves wasteful is verified in turn.
static constexpr unsigned MostChainedRewrites = 3;

static bool isLeftOut(const FixResult &Fix, const Options &O) {
  return !O.Rewrites.empty() && !is_contained(O.Rewrites, Fix.Rewrite);
}

/// Why the options rule a fix out. Empty if they do not.
static std::string refusalOf(const FixResult &Fix, const Options &O) {
  if (isLeftOut(Fix, O))
    return "--rewrite does not name it";
  const bool Named = !O.Rewrites.empty();
  if (Fix.When == Applies::Never)
    return Named && O.Diff ? "" : "the rest of it has to be done by hand";
  if (!Fix.isSafe() && !O.UnsafeFixes)
    return "it is unsafe, and needs --unsafe-fixes";
  return Fix.When == Applies::OnRequest && !Named && !O.usesVerdicts()
             ? "it is not known to gain"
             : "";
}

static Expected<Verdicts> getVerdicts(Report R, ArrayRef<LintedUnit> Units,
                                      const Options &O) {
  for (ReportedFinding &F : R.Findings)
    erase_if(F.Fixes, [&](const FixResult &Fix) { return isLeftOut(Fix, O); });
  if (O.Verify)
    return verifyHere(R, Units, O.BundleDir, O.VerifyArguments);
  if (!O.BundleDir.empty()) {
    Expected<size_t> Count = writeBundle(O.BundleDir, R, Units);
    if (!Count)
      return Count.takeError();
    errs() << "Wrote " << counted(*Count, "rewrite") << " to '" << O.BundleDir
           << "'.\n";
  }
  return O.VerifiedFile.empty() ? Verdicts()
                                : Verdicts::read(O.VerifiedFile, Units);
}

static Expected<Verdicts> verifyFixes(const Report &R,
                                      const std::vector<LintedUnit> &Units,
                                      const LintedProject &Sources,
                                      const Options &O) {
  if (!O.needsHarnesses())
    return Verdicts();
  Expected<Verdicts> Measured = getVerdicts(R, Units, O);
  if (O.HtmlFile.empty())
    return Measured;
  // The page is worth having without verdicts too, as on a machine with no GPU.
  Report Ranked = R;
  rankFindings(Ranked, O.Sort);
  if (Error Failure =
          writePage(O.HtmlFile, std::move(Ranked),
                    Measured ? *Measured : Verdicts(), Sources.fixerOf(Units)))
    return joinErrors(Measured.takeError(), std::move(Failure));
  if (!Measured)
    errs() << "Wrote '" << O.HtmlFile << "' without verdicts.\n";
  return Measured;
}

static Expected<Report> makeFixes(Fixer &F, const Report &Before,
                                  function_ref<void(Report &)> Narrow,
                                  const Verdicts &Measured, const Options &O) {
  const auto Refusal = [&](const FixResult &Fix) { return refusalOf(Fix, O); };
  const Winners Best(Before, Measured, Refusal);
  if (O.usesVerdicts())
    for (const Remark &Decision : Best.decisions())
      errs() << logLine(describe(Decision.Where) + ": " + Decision.Message);
  const auto Permits = [&](const ReportedFinding &Finding,
                           const FixResult &Fix) {
    return O.usesVerdicts() ? Best.contain(Finding, Fix) : Refusal(Fix).empty();
  };
  // A build that lists its headers would miss a new one.
  Expected<Report> After =
      F.run(Permits, Narrow, O.UnsafeFixes && (O.Fix || O.Diff));
  if (!After)
    return After.takeError();
  for (const Remark &Dropped : F.dropped())
    errs() << logLine(describe(Dropped.Where) + ": " + Dropped.Message);
  if (O.Fix) {
    if (Error Failure = replaceFiles(F.changes()))
      return Failure;
    for (const FileChange &Change : F.changes())
      errs() << logLine((Change.IsNew ? "Added '" : "Fixed '") +
                        displayPath(Change.File) + "'.");
    return After;
  }
  if (O.Diff) {
    for (const FileChange &Change : F.changes())
      printDiff(Change, outs());
    return Before;
  }
  Expected<std::string> Yaml = exportFixes(Before, F.replacements(), Permits);
  if (!Yaml)
    return Yaml.takeError();
  if (Error Failure = writeWhole(O.ExportFile, *Yaml))
    return Failure;
  errs() << "Wrote " << counted(*After->Fixed, "fix") << " to '" << O.ExportFile
         << "'.\n";
  return Before;
}

/// What is left to fix in the kernels that have just been changed.
static Report followUps(const Report &Before, const Verdicts &Measured,
                        Report After) {
  std::set<std::pair<std::string, std::string>> Changed;
  for (const ReportedFinding &F : Before.Findings)
    for (const FixResult &Fix : F.Fixes)
      if (const Verdict *Said = Measured.of(F, Fix); Said && Said->wins())
        Changed.emplace(F.Kernel.Where.File, F.Kernel.Name);
  erase_if(After.Findings, [&](const ReportedFinding &F) {
    return F.Fixes.empty() ||
           !Changed.contains({F.Kernel.Where.File, F.Kernel.Name});
  });
  return After;
}

static Expected<bool> verifyAndFix(Report &R, std::vector<LintedUnit> Units,
                                   const LintedProject &Sources, Options O) {
  bool Rejects = false;
  size_t Fixed = 0;
  Report Open = R;
  for (unsigned Round = 1; Round <= MostChainedRewrites; ++Round) {
    Expected<Verdicts> Measured = verifyFixes(Open, Units, Sources, O);
    if (!Measured)
      return Measured.takeError();
    Rejects |= Measured->rejectsAny();
    if (!O.makesFixes())
      break;
    Fixer F = Sources.fixerOf(std::move(Units));
    if (Error Failure =
            makeFixes(F, Open, Sources.Narrow, *Measured, O).moveInto(R))
      return Failure;
    // A capture holds the launches of the sources as they were.
    const auto NamesCapture = [](StringRef Word) {
      return Word.starts_with("--capture");
    };
    if (!O.Fix || !O.Verify || any_of(O.VerifyArguments, NamesCapture))
      break;
    const bool Changed = *R.Fixed > 0;
    R.Fixed = Fixed += *R.Fixed;
    Open = followUps(Open, *Measured, R);
    if (!Changed || Open.Findings.empty())
      break;
    Units = F.takeUnits();
    O.HtmlFile = O.BundleDir = "";
  }
  return Rejects;
}

Expected<bool> handleFixes(Report &R, std::vector<LintedUnit> Units,
                           const LintedProject &Sources, const Options &O) {
  if (!O.needsHarnesses() && !O.makesFixes())
    return false;
  if (O.Profiled.empty() || all_of(R.Findings, [](const ReportedFinding &F) {
        return F.Kernel.Name.empty();
      }))
    return verifyAndFix(R, std::move(Units), Sources, O);

  SmallString<128> Capture;
  if (const std::error_code Code =
          sys::fs::createUniqueDirectory("cuda-access-lint", Capture))
    return createStringError("cannot make a temporary folder: " +
                             Code.message());
  const scope_exit Clean([&] { sys::fs::remove_directories(Capture); });
  if (Error Failure = captureCommand(O.Profiled, R, Capture))
    return Failure;
  Expected<Profile> Times = Profile::read(Capture);
  if (!Times)
    return Times.takeError();
  Times->annotate(R);
  Options OnCapture = O;
  OnCapture.VerifyArguments.push_back(("--capture=" + Capture).str());
  Expected<bool> Rejects =
      verifyAndFix(R, std::move(Units), Sources, OnCapture);
  if (Rejects && O.Fix)
    Times->annotate(R);
  return Rejects;
}

} // namespace cudalint
