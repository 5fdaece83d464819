#include "tool/lint/Scope.h"
#include "tool/merge/Wording.h"
#include "tool/support/OutputFile.h"
#include "tool/support/Paths.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace cudalint {

static bool hasContents(StringRef File) {
  sys::fs::file_status Status;
  return !sys::fs::status(File, Status) && Status.getSize() != 0;
}

/// The one on the command line, or else those of the project files.
static std::set<std::string> baselinesToUse(const Options &O,
                                            SourceTree &Tree) {
  if (!O.BaselineFile.empty())
    return {O.BaselineFile};
  std::set<std::string> Files;
  if (!O.NoBaseline && O.NewBaselineFile.empty())
    for (const std::string &File : Tree.selected())
      if (const std::string &Own = Tree.Settings.of(File).Baseline;
          !Own.empty())
        Files.insert(displayPath(Own));
  return Files;
}

Expected<Scope> Scope::open(const Options &O, const Selection &Linted,
                            UnitFinder &Finder) {
  Scope S(O, Linted);
  for (const std::string &File : baselinesToUse(O, Linted.Tree))
    if (Error Failure = readBaseline(File).moveInto(S.Baselines[File]))
      return createStringError("cannot use '" + File + "' as a baseline: " +
                               toString(std::move(Failure)));
  if (hasContents(O.NewBaselineFile))
    if (Error Failure = readBaseline(O.NewBaselineFile)
                            .moveInto(S.Baselines[O.NewBaselineFile]))
      return createStringError(
          "cannot update '" + O.NewBaselineFile + "' as a baseline: " +
          toString(std::move(Failure)) + "; name another file, or delete it");
  if (O.WithIncluders)
    S.Named = Changes::to(O.Paths, Linted, Finder);
  if (!O.ChangedSince.empty())
    if (Error Failure =
            Changes::since(O.ChangedSince, Linted, Finder).moveInto(S.Changed))
      return Failure;
  return S;
}

void Scope::settle(std::vector<LintedUnit> &Units) {
  if (Named)
    Named->settle(Units, Linted.Tree);
  if (Changed)
    Changed->settle(Units, Linted.Tree);
}

Error Scope::learn(ArrayRef<LintedUnit> Units, const Report &Whole) {
  if (O.NewBaselineFile.empty()) {
    for (auto &[File, Entries] : Baselines)
      Accepted.emplace_back(std::move(Entries), File, Linted, Units, Whole);
    return Error::success();
  }

  const BaselineMatch Old(std::move(Baselines[O.NewBaselineFile]),
                          O.NewBaselineFile, Linted, Units, Whole);
  auto [Updated, Unjudged, Dropped] = Old.updateBy(Whole);
  if (Error Failure = writeWhole(O.NewBaselineFile, formatBaseline(Updated)))
    return Failure;
  errs() << "Wrote " << counted(countEntries(Updated), "entry") << " to '"
         << O.NewBaselineFile << "'";
  if (Unjudged)
    errs() << ", keeping " << Unjudged
           << " for code or checks outside this run";
  errs() << '.';
  if (Dropped)
    errs() << " Dropped " << counted(Dropped, "stale entry") << '.';
  if (any_of(Whole.Findings, [](auto &F) { return F.Sites.size() > 1; }))
    errs() << " A finding has an entry for each of its sites.";
  errs() << '\n';
  Accepted.emplace_back(std::move(Updated), O.NewBaselineFile, Linted, Units,
                        Whole);
  return Error::success();
}

void Scope::narrow(Report &R) const {
  R.Accepted.reset();
  for (const BaselineMatch &Each : Accepted)
    Each.hide(R);
  if (Changed)
    Changed->hideOthers(R);
  erase_if(R.Findings, [&](const ReportedFinding &F) {
    return F.Matters <
           O.MinImpact.value_or(Linted.Tree.Settings.of(F.Where.File)
                                    .MinImpact.value_or(O.DefaultImpact));
  });
}

} // namespace cudalint
