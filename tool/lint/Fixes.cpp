#include "tool/lint/Fixes.h"
#include "tool/fix/Diff.h"
#include "tool/merge/Rank.h"
#include "tool/merge/Wording.h"
#include "tool/output/Formats.h"
#include "tool/support/OutputFile.h"
#include "tool/support/Paths.h"
#include "tool/verify/Bundle.h"
#include "tool/verify/Runtime.h"
#include "tool/verify/Winners.h"

using namespace llvm;

namespace cudalint {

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

Expected<Verdicts> verifyFixes(const Report &R, ArrayRef<LintedUnit> Units,
                               const Options &O) {
  if (!O.needsHarnesses())
    return Verdicts();
  Expected<Verdicts> Measured = getVerdicts(R, Units, O);
  if (O.HtmlFile.empty())
    return Measured;
  // The page is worth having without verdicts too, as on a machine with no GPU.
  Report Ranked = R;
  rankFindings(Ranked, O.Sort);
  if (Error Failure = writeWhole(
          O.HtmlFile, htmlPage(Ranked, Measured ? *Measured : Verdicts())))
    return joinErrors(Measured.takeError(), std::move(Failure));
  if (!Measured)
    errs() << "Wrote '" << O.HtmlFile << "' without verdicts.\n";
  return Measured;
}

Expected<Report> makeFixes(Fixer F, const Report &Before,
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
  Expected<Report> After = F.run(Permits, Narrow);
  if (!After)
    return After.takeError();
  for (const Remark &Dropped : F.dropped())
    errs() << logLine(describe(Dropped.Where) + ": " + Dropped.Message);
  if (O.Fix) {
    if (Error Failure = replaceFiles(F.changes()))
      return Failure;
    for (const FileChange &Change : F.changes())
      errs() << logLine("Fixed '" + displayPath(Change.File) + "'.");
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

} // namespace cudalint
