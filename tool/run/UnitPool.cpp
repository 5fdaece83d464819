#include "tool/run/UnitPool.h"
#include "tool/run/DebugFiles.h"
#include "tool/run/LibraryPlan.h"
#include "tool/support/Archive.h"
#include "tool/support/CacheFolder.h"
#include "tool/support/Paths.h"

using namespace llvm;

namespace cudalint {

/// A survey takes milliseconds. A unit that is slower goes without.
constexpr std::chrono::seconds SurveyTimeLimit(2);

UnitPool::UnitPool(const LintSettings &Settings, const Overlay &Texts,
                   ImportSource *Source)
    : Settings(Settings), Texts(Texts), Source(Source),
      Workers(Settings.Jobs, {Settings.TimeLimit, Settings.MemoryLimit}) {}

std::string UnitPool::work(const LintedUnit &U, AskParent Ask,
                           PausedParse *Paused) const {
  // The host pass has the imports of the device pass.
  std::optional<Imports> Imported;
  const auto Import = [&](const UnitResult &Told) {
    if (!Imported && !U.IsSummaryOnly)
      Imported =
          Source
              ? deserialise<Imports>(Ask(serialise(Told))).value_or(Imports())
              : U.Result.Imported;
    return Imported;
  };
  FileProbes Probes;
  const auto Lint = [&](raw_ostream *Traces) {
    return lintHere(U, Settings, Texts, Import, Probes, Paused, Traces);
  };
  UnitResult Result =
      Settings.DebugDir.empty() || !Texts.empty() || U.IsSummaryOnly
          ? Lint(nullptr)
          : lintWithDebugFiles(U.Input.File, Settings.DebugDir, Lint);
  if (Cache)
    Cache->store(U, Result, Probes);
  return serialise(std::move(Result));
}

void UnitPool::take(LintedUnit &U, Expected<std::string> Bytes) const {
  U.Result = Bytes ? deserialise<UnitResult>(*Bytes).value_or(UnitResult{
                         .Failure = "the worker's answer was cut short"})
                   : UnitResult{.Failure = toString(Bytes.takeError())};
  if (Source)
    Source->learn(U);
}

std::vector<SharedHeaders> UnitPool::planHeaders(ArrayRef<LintedUnit *> Units) {
  if (!Settings.Parse.Shortcuts || !Texts.empty())
    return std::vector<SharedHeaders>(Units.size());
  std::vector<HeaderSurvey> Surveys(Units.size());
  runInWorkers(
      Units.size(), Settings.Jobs, {SurveyTimeLimit, Settings.MemoryLimit},
      [&](size_t I) {
        return serialise(surveyHeaders(Units[I]->Input, Settings.Parse.Kit));
      },
      [&](size_t I, Expected<std::string> Bytes) {
        Surveys[I] = deserialise<HeaderSurvey>(
                         expectedToOptional(std::move(Bytes)).value_or(""))
                         .value_or(HeaderSurvey());
      });
  planLibraries(Units, Surveys, Settings);
  return Starts.add(Units, Surveys, Settings.Parse.Kit);
}

SharedStart UnitPool::startOf(const Unit &First, SharedHeaders Shared) const {
  return {Shared.Key, [this, &First, Headers = std::move(Shared.Headers)](
                          SharedStart::Serve Serve) {
            parseHeaders(First, Headers, Settings.Parse, [&](PausedParse &P) {
              Serve([&](StringRef Brief, AskParent Ask) {
                const auto U = deserialise<LintedUnit>(Brief);
                return U ? work(*U, Ask, &P) : "";
              });
            });
          }};
}

void UnitPool::add(ArrayRef<LintedUnit *> Units) {
  if (Settings.CacheResults && Texts.empty() && !Units.empty() && !Cache)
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
      Source->learn(*U);
  }
  std::vector<SharedHeaders> Shares = planHeaders(Left);
  Bar.expect(Left.size());
  for (auto [U, Shared] : zip(Left, Shares))
    TaskOf.try_emplace(
        U->Input.File,
        Workers.add(
            {.Work = [this,
                      U](AskParent Ask) { return work(*U, Ask, nullptr); },
             .Done =
                 [this, U](Expected<std::string> Bytes) {
                   take(*U, std::move(Bytes));
                   Bar.advance(displayPath(U->Input.File));
                 },
             .Hear = [this, U](StringRef Told) { take(*U, Told.str()); },
             .Answer = [this, U](bool Must) -> std::optional<std::string> {
               if (std::optional<Imports> Facts =
                       Source->importsOf(*U, Must, *this))
                 return serialise(std::move(*Facts));
               return std::nullopt;
             },
             .Start = startOf(U->Input, std::move(Shared)),
             .Brief = [U] { return serialise(*U); }}));
}

bool UnitPool::hurry(const std::string &File) {
  const auto Task = TaskOf.find(File);
  if (Task != TaskOf.end())
    Workers.hurry(Task->second);
  return Task != TaskOf.end();
}

void UnitPool::run() {
  Workers.run();
  if (Cache && !TaskOf.empty())
    pruneCacheDir(Settings.Parse.CacheDir);
}

void lintUnits(ArrayRef<LintedUnit *> Units, const LintSettings &Settings,
               const Overlay &Texts) {
  UnitPool Pool(Settings, Texts, /*Source=*/nullptr);
  Pool.add(Units);
  Pool.run();
}

} // namespace cudalint
