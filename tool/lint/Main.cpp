// cuda-access-lint: takes the paths on the command line through the folders of
// `tool`, in the order of docs/architecture.md.

#include "tool/fix/OtherFiles.h"
#include "tool/lint/Fixes.h"
#include "tool/lint/Scope.h"
#include "tool/lint/Verbose.h"
#include "tool/merge/Summary.h"
#include "tool/merge/Wording.h"
#include "tool/output/Formats.h"
#include "tool/run/Schedule.h"
#include "tool/support/CacheFolder.h"
#include "tool/support/Draft.h"
#include "tool/support/Paths.h"
#include "tool/support/Progress.h"
#include "llvm/ADT/ScopeExit.h"

using namespace cudalint;
using namespace llvm;

namespace {

enum ExitStatus : uint8_t { Clean = 0, HasFindings = 1, Failed = 2 };

FixesWanted fixesWanted(const Options &O) {
  if (!O.NewBaselineFile.empty())
    return FixesWanted::None;
  if (O.needsHarnesses())
    return FixesWanted::Variants;
  return O.SummaryOnly && !O.makesFixes() ? FixesWanted::Count
                                          : FixesWanted::All;
}

Expected<LintSettings> settingsFor(const Options &O) {
  Expected<Toolkit> Kit = findToolkit(O.CudaPath);
  if (!Kit)
    return Kit.takeError();
  SmallString<128> SpareDir;
  sys::fs::createUniquePath("cuda-access-lint-%%%%%%%%%%%%%%%%", SpareDir,
                            /*MakeAbsolute=*/true);
  return LintSettings{.Parse = {*Kit, defaultCacheDir(),
                                /*Shortcuts=*/!O.NoShortcuts,
                                SpareDir.str().str()},
                      .Wanted = {.AccessTables = O.Explain,
                                 .Harnesses = O.needsHarnesses(),
                                 .Fixes = fixesWanted(O)},
                      .Jobs = O.Jobs,
                      .TimeLimit = std::chrono::seconds(O.TimeLimitSeconds),
                      .MemoryLimit = O.MemoryLimit,
                      .CacheResults = !O.NoCache && O.DebugDir.empty(),
                      .DebugDir = O.DebugDir};
}

Error flushOutput() {
  const std::error_code Code = writeAll(outs(), "");
  return Code ? createStringError("cannot write the report: " + Code.message())
              : Error::success();
}

Expected<ExitStatus> listChecks(const Options &O) {
  std::string Path = canonicalPath(O.Paths.front());
  if (!sys::fs::is_regular_file(Path))
    Path = joinPath(Path, "file");
  Expected<CheckSettings> Settings =
      Configuration(O.Checks, O.Threshold).forFile(Path);
  if (!Settings)
    return Settings.takeError();
  (O.Output == Format::Json ? printChecksAsJson : printChecks)(*Settings,
                                                               outs());
  if (Error Failure = flushOutput())
    return Failure;
  return Clean;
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
  return createStringError(
      "--checks=" + O.Checks +
      " leaves no check enabled; --list-checks lists them");
}

void printReport(const Report &R, StringRef Root, const Options &O) {
  switch (O.Output) {
  case Format::Json:
    return printJson(R, O.Explain, outs());
  case Format::Sarif:
    return printSarif(R, Root, O.AllowIncomplete, outs());
  case Format::GitHub:
    return printAnnotations(R, Root, outs());
  case Format::Text:
    if (O.SummaryOnly)
      return printTally(R, outs());
    if (O.Explain)
      printAccessTables(R, outs());
    if (!O.Diff)
      printFindings(R,
                    O.Explain            ? Detail::Refusals
                    : O.Rewrites.empty() ? Detail::Usual
                                         : Detail::Full,
                    outs());
  }
}

Error print(const Report &R, StringRef Root, const Options &O) {
  printReport(R, Root, O);
  Error Unwritten = flushOutput();
  printTroubles(R, /*OnlyGaps=*/O.Quiet, errs());
  if (O.Quiet)
    return Unwritten;
  if (!O.SummaryOnly && tallyByCheck(R).size() > 1)
    printTally(R, errs());
  printSummary(R, errs());
  return Unwritten;
}

/// Selects the whole project, for `Scope` to narrow, unless all that was named
/// is sources that nothing includes.
Error selectPossibleIncluders(const Selection &Linted) {
  if (all_of(Linted.Tree.selected(), [&](const std::string &File) {
        return (kindOf(File) == FileKind::Cuda || isHostSource(File)) &&
               Linted.Graph.includersOf(File).empty();
      }))
    return Error::success();
  for (const std::string &Project : Linted.projects())
    if (Error Failure = Linted.Tree.select(Project))
      return Failure;
  return Error::success();
}

Expected<ExitStatus> lint(const Options &O) {
  Progress::IsQuiet = O.Quiet;
  SourceTree Tree(O.Excludes);
  for (const std::string &Path : O.Paths)
    if (Error Failure = Tree.select(Path))
      return Failure;
  Configuration Config(O.Checks, O.Threshold);
  if (Error Failure = checkSomethingRuns(Tree, Config, O))
    return Failure;
  Expected<LintSettings> Settings = settingsFor(O);
  if (!Settings)
    return Settings.takeError();
  const scope_exit RemoveSpare(
      [&] { sys::fs::remove_directories(Settings->Parse.SpareDir); });
  auto SystemDirs = systemIncludeDirs(Settings->Parse.Kit);
  if (!SystemDirs)
    return SystemDirs.takeError();

  IncludeGraph Graph(Tree, std::move(*SystemDirs));
  Graph.RealTorch = O.RealTorchHeaders;
  if (Settings->CacheResults)
    Graph.cacheIn(Settings->Parse.CacheDir);
  const Selection Linted(O.Paths, Tree, Graph);
  if (O.WithIncluders)
    if (Error Failure = selectPossibleIncluders(Linted))
      return Failure;
  UnitFinder Finder(Tree, Graph, O.CompilerFlags, [&](StringRef File) {
    auto [Before, After] = Config.extraArguments(File);
    return ConfiguredFlags{std::move(Before), std::move(After)};
  });
  if (Error Failure = Finder.loadDatabases(O.Database))
    return Failure;
  Expected<Scope> Wanted = Scope::open(O, Linted, Finder);
  if (!Wanted)
    return Wanted.takeError();
  auto Units = lintSelection(Tree, Graph, Finder, Config, *Settings);
  if (!Units)
    return Units.takeError();
  Wanted->settle(*Units);
  if (O.Verbose)
    for (const LintedUnit &U : *Units)
      printOrigins(U, Tree, Finder, Settings->Parse.Kit, errs());
  if (Units->empty() && !O.Quiet)
    errs() << "cuda-access-lint: no CUDA sources in '" << join(O.Paths, "', '")
           << (O.ChangedSince.empty() ? "'" : "' changed since ")
           << O.ChangedSince << '\n';

  if (O.makesFixes() || O.needsHarnesses() || O.Explain)
    completeFixes(*Units, Tree, Finder, *Settings, {});
  Report R = mergeResults(*Units, Tree, Graph);
  if (Error Failure = Wanted->learn(*Units, R))
    return Failure;
  const auto Narrow = [&](Report &Whole) {
    Wanted->narrow(Whole);
    for (ReportedFinding &F : Whole.Findings)
      F.IsError = Config.isError(F.Where.File, F.Check);
  };
  Narrow(R);
  Expected<bool> IsAnyRejected = handleFixes(
      R, std::move(*Units), {Tree, Graph, Finder, *Settings, Narrow}, O);
  if (!IsAnyRejected)
    return IsAnyRejected.takeError();
  rankFindings(R, O.Sort);
  if (Error Failure = print(R, Linted.root(), O))
    return Failure;
  if (!R.isComplete() && !O.AllowIncomplete)
    return Failed;
  return R.Findings.empty() && !*IsAnyRejected ? Clean : HasFindings;
}

Expected<ExitStatus> run(int Count, char **Arguments) {
  Expected<Options> O = parseOptions(Count, Arguments);
  if (!O)
    return O.takeError();
  return O->ListChecks ? listChecks(*O) : lint(*O);
}

} // namespace

int main(int Count, char **Arguments) {
  Expected<ExitStatus> Status = run(Count, Arguments);
  if (Status)
    return *Status;
  const std::string Message =
      "cuda-access-lint: error: " + toString(Status.takeError());
  for (const StringRef Line : split(Message, '\n'))
    errs() << logLine(Line);
  return Failed;
}
