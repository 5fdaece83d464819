// cuda-access-lint:
//
//   load/    paths -> translation units and their flags
//   parse/   a unit -> an AST, as nvcc would read it
//   run/     units -> plain results, each from a worker process
//   report/  results -> one report -> text or JSON
//   fix/     a report -> changed sources
//   bundle/  a report -> what cuda-access-verify runs
//   verify/  its verdicts -> the fixes to apply, and an HTML page

#include "tool/bundle/Bundle.h"
#include "tool/fix/Diff.h"
#include "tool/fix/Fixer.h"
#include "tool/lint/Options.h"
#include "tool/parse/PreludeCache.h"
#include "tool/report/Json.h"
#include "tool/report/Summary.h"
#include "tool/report/Tables.h"
#include "tool/report/Text.h"
#include "tool/report/Wording.h"
#include "tool/run/Schedule.h"
#include "tool/verify/Html.h"
#include "tool/verify/Runtime.h"
#include "tool/verify/Winners.h"

using namespace cudalint;
using namespace llvm;

namespace {

enum ExitStatus : uint8_t { Clean = 0, HasFindings = 1, Trouble = 2 };

Expected<LintSettings> settingsFor(const Options &O) {
  Expected<Toolkit> Kit = findToolkit(O.CudaPath);
  if (!Kit)
    return Kit.takeError();
  return LintSettings{.Parse = {*Kit, O.NoCache ? "" : defaultCacheDir()},
                      .Wanted = {.AccessTables = O.Explain,
                                 .Harnesses = !O.BundleDir.empty() ||
                                              !O.HtmlFile.empty() ||
                                              O.usesVerdicts()},
                      .Jobs = O.Jobs,
                      .TimeLimit = std::chrono::seconds(O.TimeLimitSeconds)};
}

/// Turning every check off for all that was selected is surely a mistake.
Error checkSomethingRuns(const SourceTree &Tree, Configuration &Config,
                         const Options &O) {
  for (const std::string &File : Tree.selected()) {
    Expected<CheckSettings> Checks = Config.forFile(File);
    if (!Checks)
      return Checks.takeError();
    if (!Checks->Enabled.empty())
      return Error::success();
  }
  if (O.Checks.empty() || Tree.selected().empty())
    return Error::success();
  return createStringError("--checks=" + O.Checks +
                           " leaves no check enabled; --help lists them");
}

/// Why the options rule a fix out. Empty if they do not.
std::string objectionTo(const FixResult &Fix, const Options &O) {
  const bool Named = is_contained(O.Rewrites, Fix.Rewrite);
  if (!Named && !O.Rewrites.empty())
    return "--rewrite does not name it";
  if (Fix.When == Applies::Never)
    return Named && O.Diff ? "" : "the rest of it has to be done by hand";
  if (!Fix.isSafe() && !O.UnsafeFixes)
    return "it is unsafe, and needs --unsafe-fixes";
  return Fix.When == Applies::OnRequest && !Named && !O.usesVerdicts()
             ? "it is not known to gain"
             : "";
}

/// Writes the bundle, if one is wanted, and gets the verdicts on it.
Expected<Verdicts> verify(const Report &R, ArrayRef<LintedUnit> Units,
                          const Options &O) {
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

/// Shows or makes the fixes. Returns the report on the files as they now are.
Expected<Report> fix(Fixer F, const Report &Before, const Verdicts &Measured,
                     const Options &O) {
  const auto Objection = [&](const FixResult &Fix) {
    return objectionTo(Fix, O);
  };
  const Winners Best(Before, Measured, Objection);
  if (O.usesVerdicts())
    for (const Remark &Decision : Best.decisions())
      errs() << describe(Decision.Where) << ": " << Decision.Message << '\n';
  Expected<Report> After =
      F.run([&](const ReportedFinding &Finding, const FixResult &Fix) {
        return O.usesVerdicts() ? Best.contain(Finding, Fix)
                                : Objection(Fix).empty();
      });
  if (!After)
    return After.takeError();
  for (const Remark &Dropped : F.dropped())
    errs() << describe(Dropped.Where) << ": " << Dropped.Message << '\n';
  if (O.Diff) {
    for (const FileChange &Change : F.changes())
      printDiff(Change, outs());
    return Before;
  }
  if (Error Failure = replaceFiles(F.changes()))
    return Failure;
  return After;
}

void print(const Report &R, const Options &O) {
  if (O.Output == Format::Json) {
    printJson(R, O.Explain, outs());
  } else if (!O.Diff) {
    if (O.Explain)
      printAccessTables(R, outs());
    printFindings(R, /*WithRefusals=*/O.Explain, outs());
  }
  outs().flush();
  printTroubles(R, errs());
  printSummary(R, errs());
}

Expected<ExitStatus> run(const Options &O) {
  SourceTree Tree(O.Excludes);
  for (const std::string &Path : O.Paths)
    if (Error Failure = Tree.select(Path))
      return Failure;
  Configuration Config(O.Checks);
  if (Error Failure = checkSomethingRuns(Tree, Config, O))
    return Failure;
  Expected<LintSettings> Settings = settingsFor(O);
  if (!Settings)
    return Settings.takeError();
  auto SystemDirs = systemIncludeDirs(Settings->Parse.Kit);
  if (!SystemDirs)
    return SystemDirs.takeError();

  IncludeGraph Graph(Tree, std::move(*SystemDirs));
  UnitFinder Finder(Tree, Graph, O.CompilerFlags);
  if (Error Failure = Finder.loadDatabases(O.Database))
    return Failure;
  auto Units = lintSelection(Tree, Graph, Finder, Config, *Settings);
  if (!Units)
    return Units.takeError();
  if (Units->empty())
    errs() << "cuda-access-lint: no CUDA sources in '" << join(O.Paths, "', '")
           << "'\n";

  const Report Before = mergeResults(*Units, Tree, Graph);
  Expected<Verdicts> Measured = verify(Before, *Units, O);
  if (!Measured)
    return Measured.takeError();
  if (!O.HtmlFile.empty())
    if (Error Failure = writeHtml(O.HtmlFile, Before, *Measured))
      return Failure;
  Expected<Report> R =
      O.Fix || O.Diff ? fix(Fixer(std::move(*Units), Tree, Graph, *Settings),
                            Before, *Measured, O)
                      : Before;
  if (!R)
    return R.takeError();
  print(*R, O);
  if (std::error_code Code = outs().error()) {
    outs().clear_error();
    return createStringError("cannot write the report: " + Code.message());
  }
  if (!R->isComplete() && !O.AllowIncomplete)
    return Trouble;
  return R->Findings.empty() && !Measured->rejectsAny() ? Clean : HasFindings;
}

} // namespace

int main(int Count, char **Arguments) {
  ExitOnError OrExit("cuda-access-lint: error: ", Trouble);
  return OrExit(run(OrExit(parseOptions(Count, Arguments))));
}
