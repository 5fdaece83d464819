#include "tool/run/LinkedRun.h"
#include "tool/run/StoredImports.h"

using namespace llvm;

namespace cudalint {

LinkedRun::LinkedRun(SourceTree &Tree, UnitFinder &Finder,
                     const LintSettings &Settings)
    : Settings(Settings),
      Names(Tree, Finder, Settings.CacheResults ? Settings.Parse.CacheDir : ""),
      Source{.Guess =
                 [this](const LintedUnit &U, const UnitSummary &Own) {
                   const auto Lookup =
                       std::bind_front(&LinkedRun::summaryOf, this);
                   return Link(U.Input.File, Own, Names, Lookup).imports();
                 },
             .Learn = std::bind_front(&LinkedRun::learn, this),
             .Prepare =
                 [this](ArrayRef<LintedUnit *> Units) {
                   // Else each worker that needs the outlines would read them.
                   if (Units.size() > 1)
                     for (const LintedUnit *U : Units)
                       Names.graphOf(U->Input.File);
                 }} {
  if (Settings.CacheResults)
    Cache.emplace(Settings);
}

const UnitSummary *LinkedRun::summaryOf(const std::string &File) {
  const auto [Entry, IsNew] = Summaries.try_emplace(File);
  std::optional<UnitResult> &Known = Entry->second;
  if (IsNew && Cache)
    Known = Cache->find({.Input = Names.unitOf(File), .IsSummaryOnly = true});
  return Known ? &Known->Summary : nullptr;
}

void LinkedRun::learn(const LintedUnit &U) {
  const std::string &File = U.Input.File;
  if (parseKeyOf(U.Input) == parseKeyOf(Names.unitOf(File)))
    Summaries[File] = {.Files = U.Result.Files, .Summary = U.Result.Summary};
}

void LinkedRun::lint(std::vector<LintedUnit *> Units) {
  // Kernels need more from their callers than callers need from them.
  std::ranges::stable_partition(
      Units, [](const LintedUnit *U) { return isHostSource(U->Input.File); });
  lintUnits(Units, Settings, {}, &Source);
}

void LinkedRun::summarise(const std::set<std::string> &Files) {
  std::vector<LintedUnit> Units;
  for (const std::string &File : Files)
    Units.push_back({.Input = Names.unitOf(File), .IsSummaryOnly = true});
  lintUnits(to_vector(make_pointer_range(Units)), Settings, {}, &Source);
}

void LinkedRun::shareWithEditor(const LintedUnit &U,
                                const std::set<std::string> &Consulted) const {
  std::vector<UserFile> Read;
  for (const std::string &File : Consulted)
    if (const std::optional<UnitResult> &Known = Summaries.at(File))
      append_range(Read, Known->Files);
  storeImports(Settings.Parse.CacheDir, U.Input.File, U.Result.Imported, Read);
}

void LinkedRun::settle(MutableArrayRef<LintedUnit> Units) {
  const auto Lookup = std::bind_front(&LinkedRun::summaryOf, this);
  std::vector<LintedUnit *> Open, Stale;
  append_range(Open, make_pointer_range(Units));
  while (!Open.empty()) {
    std::set<std::string> Missing;
    erase_if(Open, [&](LintedUnit *U) {
      Link View(U->Input.File, U->Result.Summary, Names, Lookup);
      Imports Facts = View.imports();
      Missing.insert(View.missing().begin(), View.missing().end());
      if (!View.missing().empty())
        return false;
      if (std::exchange(U->Result.Imported, Facts) != Facts)
        Stale.push_back(U);
      if (Cache)
        shareWithEditor(*U, View.consulted());
      return true;
    });
    summarise(Missing);
  }
  lintUnits(Stale, Settings);
}

} // namespace cudalint
