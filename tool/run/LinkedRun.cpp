#include "tool/run/LinkedRun.h"
#include "tool/run/StoredImports.h"

using namespace llvm;

namespace cudalint {

LinkedRun::LinkedRun(SourceTree &Tree, UnitFinder &Finder,
                     const LintSettings &Settings)
    : Tree(Tree), Settings(Settings),
      Names(Tree, Finder,
            Settings.CacheResults ? Settings.Parse.CacheDir : "") {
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
  if (U.IsSummaryOnly && !U.Result.Failure.empty())
    Tree.Notices.emplace(File, "its functions are not followed from other "
                               "files: " +
                                   U.Result.Failure);
  if (std::optional<UnitResult> &Known = Summaries[File];
      !Known && parseKeyOf(U.Input) == parseKeyOf(Names.unitOf(File)))
    Known = {.Files = U.Result.Files, .Summary = U.Result.Summary};
}

std::optional<Imports> LinkedRun::importsOf(const LintedUnit &U, bool Must,
                                            UnitPool &Pool) {
  const auto Lookup = std::bind_front(&LinkedRun::summaryOf, this);
  if (!Must && !all_of(Awaited[&U], Lookup))
    return std::nullopt;
  Link View(U.Input.File, U.Result.Summary, Names, Lookup);
  Imports Facts = View.imports();
  if (Must || View.missing().empty()) {
    Awaited.erase(&U);
    return Facts;
  }
  summarise(Awaited[&U] = View.missing(), Pool);
  return std::nullopt;
}

void LinkedRun::lint(ArrayRef<LintedUnit *> Units) {
  UnitPool Pool(Settings, NoTexts, this);
  Pool.add(Units);
  Pool.run();
}

void LinkedRun::summarise(const std::set<std::string> &Files, UnitPool &Pool) {
  std::vector<LintedUnit *> Units;
  for (const std::string &File : Files)
    if (!Pool.hurry(File))
      Units.push_back(&SummaryOnly.emplace_back(
          LintedUnit{.Input = Names.unitOf(File), .IsSummaryOnly = true}));
  Pool.add(Units);
  for (const LintedUnit *U : Units)
    Pool.hurry(U->Input.File);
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
    UnitPool Pool(Settings, NoTexts, this);
    summarise(Missing, Pool);
    Pool.run();
  }
  lintUnits(Stale, Settings);
}

} // namespace cudalint
