#include "tool/lint/Scope.h"
#include "tool/merge/Wording.h"
#include "tool/support/InputFile.h"
#include "tool/support/OutputFile.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace cudalint {

static Expected<Baseline> readBaseline(StringRef File) {
  Expected<std::string> Text = readText(File);
  return Text ? parseBaseline(*Text) : Text.takeError();
}

static bool hasContents(StringRef File) {
  sys::fs::file_status Status;
  return !sys::fs::status(File, Status) && Status.getSize() != 0;
}

Expected<Scope> Scope::open(const Options &O, const Selection &Linted,
                            UnitFinder &Finder) {
  Scope S(O, Linted);
  if (!O.BaselineFile.empty())
    if (Error Failure = readBaseline(O.BaselineFile).moveInto(S.Entries))
      return createStringError(
          "cannot use '" + O.BaselineFile +
          "' as a baseline: " + toString(std::move(Failure)));
  if (hasContents(O.NewBaselineFile))
    if (Error Failure = readBaseline(O.NewBaselineFile).moveInto(S.Entries))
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
  if (!O.BaselineFile.empty())
    Accepted.emplace(std::move(Entries), O.BaselineFile, Linted, Units, Whole);
  if (O.NewBaselineFile.empty())
    return Error::success();

  const BaselineMatch Old(std::move(Entries), O.NewBaselineFile, Linted, Units,
                          Whole);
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
  Accepted.emplace(std::move(Updated), O.NewBaselineFile, Linted, Units, Whole);
  return Error::success();
}

void Scope::narrow(Report &R) const {
  if (Accepted)
    Accepted->hide(R);
  if (Changed)
    Changed->hideOthers(R);
  erase_if(R.Findings,
           [&](const ReportedFinding &F) { return F.Matters < O.MinImpact; });
}

} // namespace cudalint
