// cuda-access-lint:
//
//   load/    paths -> translation units and their flags
//   parse/   a unit -> an AST, as nvcc would read it
//   run/     units -> plain results, each from a worker process
//   report/  results -> one report -> text or JSON
//   fix/     a report -> changed sources
//   bundle/  a report -> what cuda-access-verify runs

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

using namespace cudalint;
using namespace llvm;

namespace {

enum ExitStatus : uint8_t { Clean = 0, HasFindings = 1, Trouble = 2 };

Expected<LintSettings> settingsFor(const Options &O) {
  Expected<Toolkit> Kit = findToolkit(O.CudaPath);
  if (!Kit)
    return Kit.takeError();
  return LintSettings{
      .Parse = {*Kit, O.NoCache ? "" : defaultCacheDir()},
      .Wanted = {.AccessTables = O.Explain, .Harnesses = !O.BundleDir.empty()},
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

bool permits(const Options &O, const FixResult &Fix) {
  const bool Named = is_contained(O.Rewrites, Fix.Rewrite);
  if (!Named && (!O.Rewrites.empty() || Fix.When != Applies::Always))
    return false;
  return Fix.When == Applies::Never ? O.Diff : Fix.isSafe() || O.UnsafeFixes;
}

/// Shows or makes the fixes. Returns the report on the files as they now are.
Expected<Report> fix(std::vector<LintedUnit> Units, SourceTree &Tree,
                     IncludeGraph &Graph, const LintSettings &Settings,
                     const Options &O) {
  Report Before = O.Diff ? mergeResults(Units, Tree, Graph) : Report();
  Fixer F(std::move(Units), Tree, Graph, Settings);
  Expected<Report> After =
      F.run([&](const ReportedFinding &, const FixResult &Fix) {
        return permits(O, Fix);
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

  if (!O.BundleDir.empty()) {
    Expected<size_t> Count =
        writeBundle(O.BundleDir, mergeResults(*Units, Tree, Graph), *Units);
    if (!Count)
      return Count.takeError();
    errs() << "Wrote " << counted(*Count, "rewrite") << " to '" << O.BundleDir
           << "'.\n";
  }

  Expected<Report> R = O.Fix || O.Diff
                           ? fix(std::move(*Units), Tree, Graph, *Settings, O)
                           : mergeResults(*Units, Tree, Graph);
  if (!R)
    return R.takeError();
  print(*R, O);
  if (std::error_code Code = outs().error()) {
    outs().clear_error();
    return createStringError("cannot write the report: " + Code.message());
  }
  if (!R->isComplete() && !O.AllowIncomplete)
    return Trouble;
  return R->Findings.empty() ? Clean : HasFindings;
}

} // namespace

int main(int Count, char **Arguments) {
  ExitOnError OrExit("cuda-access-lint: error: ", Trouble);
  return OrExit(run(OrExit(parseOptions(Count, Arguments))));
}
