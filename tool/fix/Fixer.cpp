#include "tool/fix/Fixer.h"
#include "tool/fix/OtherFiles.h"
#include "tool/fix/SharedHelpers.h"
#include "tool/run/UnitPool.h"
#include "tool/support/InputFile.h"
#include "tool/support/Paths.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace cudalint {

/// Bounds the work if two rewrites should ever undo each other.
constexpr unsigned MaxRounds = 8;

/// Names a rewrite of a finding in a way that survives edits elsewhere.
static std::string purposeOf(const FindingResult &F, const FixResult &Fix) {
  std::string Key = F.Where.File + '\0' + F.Kernel.Name + '\0' + Fix.Rewrite;
  for (const Site &S : F.Sites)
    Key += '\0' + S.Function + '\0' + S.Code;
  return Key;
}

static std::string identify(const FindingResult &F, const FixResult &Fix) {
  std::string Key = purposeOf(F, Fix);
  for (const FileEdit &E : Fix.Edits)
    Key += '\0' + E.Text;
  return Key;
}

static std::string damageBetween(const UnitResult &Before,
                                 const UnitResult &After) {
  auto Unanalysed = [](const UnitResult &R) {
    return count_if(R.Kernels,
                    [](const KernelResult &K) { return !K.Problem.empty(); });
  };
  if (!After.Failure.empty())
    return After.Failure;
  if (After.Errors > Before.Errors)
    return Before.Errors ? "it adds errors" : After.FirstError.Message;
  if (After.MissingHeaders.size() > Before.MissingHeaders.size())
    return "it includes a header that is missing";
  for (const std::string &Macro : After.RedefinedMacros)
    if (!is_contained(Before.RedefinedMacros, Macro))
      return "the macro '" + Macro + "' would have two meanings";
  if (Unanalysed(After) > Unanalysed(Before))
    return "a kernel could no longer be analysed";
  return "";
}

std::vector<Fixer::Choice> Fixer::choose(const Report &R,
                                         Filter Permits) const {
  std::vector<Choice> Choices;
  EditSet Edits;
  std::set<KernelId> Busy;
  for (const ReportedFinding &F : R.Findings) {
    auto Fix = find_if(F.Fixes, [&](const FixResult &Offer) {
      return Permits(F, Offer) && !Withdrawn.contains(identify(F, Offer));
    });
    if (Fix == F.Fixes.end())
      continue;
    // Each rewrite was proved on the kernel as it stands, so one goes at a
    // time.
    if (Busy.contains(F.Kernel) ||
        Edits.add(Fix->Edits) != EditSet::Outcome::Added)
      continue;
    Choices.push_back({F, *Fix});
    if (!F.Kernel.Name.empty())
      Busy.insert(F.Kernel);
  }
  return Choices;
}

bool Fixer::addExtraIncluders(ArrayRef<Choice> Choices) {
  const size_t First = Units.size();
  std::set<std::string> Linted;
  for (const LintedUnit &U : Units)
    Linted.insert(U.Input.File);
  for (const auto &[Finding, Fix] : Choices)
    for (const FileEdit &E : Fix.Edits)
      if (Followed.insert(E.File).second)
        for (const std::string &Main : Finder.mainFilesIncluding(E.File))
          if (Linted.insert(Main).second)
            for (Unit &U : Finder.unitsOf(Main)) {
              U.NoGuessesIn = U.MayRead;
              Units.push_back({.Input = std::move(U),
                               .Checks = Units[Finding.UnitIndex].Checks,
                               .IsExtraIncluder = true});
            }
  std::vector<LintedUnit *> Batch;
  append_range(Batch, make_pointer_range(drop_begin(Units, First)));
  lintUnits(Batch, Settings, Current);
  return !Batch.empty();
}

void Fixer::noteRefusals(ArrayRef<Choice> Choices, const Report &R) {
  for (const Choice &Made : Choices) {
    const auto Now = find_if(R.Findings, [&](const ReportedFinding &F) {
      return F.Where == Made.Finding.Where && F.Message == Made.Finding.Message;
    });
    if (Now == R.Findings.end())
      continue;
    const auto Added =
        drop_begin(Now->Refusals, std::min(Now->Refusals.size(),
                                           Made.Finding.Refusals.size()));
    const auto Refusal = find_if(
        Added, [&](const auto &No) { return No.Rewrite == Made.Fix.Rewrite; });
    if (Refusal != Added.end())
      drop(Made, Refusal->Reason);
  }
}

void Fixer::refuseWithdrawn(Report &R) const {
  for (ReportedFinding &F : R.Findings)
    erase_if(F.Fixes, [&](const FixResult &Fix) {
      const auto Reason = Withdrawn.find(identify(F, Fix));
      if (Reason == Withdrawn.end())
        return false;
      F.Refusals.push_back({Fix.Rewrite, Reason->second});
      return true;
    });
}

void Fixer::drop(const Choice &Given, const std::string &Reason) {
  const auto &[Finding, Fix] = Given;
  Withdrawn[identify(Finding, Fix)] = Reason;
  Dropped.emplace_back(
      purposeOf(Finding, Fix),
      Remark{Finding.Where, "fix '" + Fix.Rewrite + "' dropped, as " + Reason});
}

Error Fixer::load(const std::string &File) {
  if (Original.contains(File))
    return Error::success();
  Expected<std::string> Text = readBytes(File);
  if (!Text)
    return createFileError(displayPath(File), Text.takeError());
  uint64_t Hash = hashContents(*Text);
  for (const LintedUnit &U : Units)
    for (const UserFile &Read : U.Result.Files)
      if (Read.Path == File && Read.Hash != Hash)
        return changedSinceRead(File);
  Original[File] = Current[File] = *Text;
  return Error::success();
}

Expected<Fixer::Trial> Fixer::attempt(ArrayRef<Choice> Choices) {
  EditSet Edits;
  for (const Choice &C : Choices)
    Edits.add(C.Fix.Edits);
  std::vector<std::string> Files = Edits.files();
  for (const std::string &File : Files)
    if (Error Failure = load(File))
      return Failure;

  Trial T{.Texts = Current, .Edits = Edits.replacements()};
  for (const std::string &File : Files)
    T.Texts[File] = Edits.apply(File, Current[File]);
  relint(Files, T);
  return T;
}

void Fixer::relint(ArrayRef<std::string> Changed, Trial &T) const {
  std::vector<LintedUnit *> Batch;
  for (auto [Index, U] : enumerate(Units))
    if (any_of(Changed, [&](const std::string &File) { return U.reads(File); }))
      Batch.push_back(&T.Relinted.emplace(Index, U).first->second);
  lintUnits(Batch, Settings, T.Texts);
  for (const auto &[Index, U] : T.Relinted)
    if (T.Damage.empty())
      T.Damage = damageBetween(Units[Index].Result, U.Result);
}

void Fixer::keep(Trial Sound) {
  for (auto &[File, Text] : Sound.Texts)
    Current[File] = std::move(Text);
  for (const auto &[File, Edits] : Sound.Edits)
    Merged[File] = Merged[File].merge(Edits);
  for (auto &[Index, U] : Sound.Relinted)
    Units[Index] = std::move(U);
}

bool Fixer::moveHelpers() {
  Trial T{.Texts = shareHelpers(Original, Current, Tree)};
  const auto Changed = to_vector_of<std::string>(make_first_range(T.Texts));
  T.Texts.insert(Current.begin(), Current.end());
  relint(Changed, T);
  if (Changed.empty() || !T.Damage.empty())
    return false;
  keep(std::move(T));
  return true;
}

Error Fixer::applySound(ArrayRef<Choice> Choices) {
  // Bisects: a group joins those kept if the code still compiles with it.
  std::vector<Choice> Kept;
  std::vector<std::pair<const Choice *, std::string>> Broken;
  Trial Best{.Texts = Current};
  SmallVector<ArrayRef<Choice>> Groups = {Choices};
  while (!Groups.empty()) {
    ArrayRef<Choice> Group = Groups.pop_back_val();
    std::vector<Choice> Together = Kept;
    append_range(Together, Group);
    Expected<Trial> T = attempt(Together);
    if (!T)
      return T.takeError();
    if (T->Damage.empty()) {
      Kept = std::move(Together);
      Best = std::move(*T);
    } else if (Group.size() > 1) {
      Groups.push_back(Group.drop_front(Group.size() / 2));
      Groups.push_back(Group.take_front(Group.size() / 2));
    } else {
      Broken.emplace_back(&Group.front(), T->Damage);
    }
  }
  keep(std::move(Best));
  // What failed in an earlier round may succeed when it is worked out anew.
  for (const auto &[Finding, Fix] : Kept)
    erase_if(Dropped, [Done = purposeOf(Finding, Fix)](const auto &Entry) {
      return Entry.first == Done;
    });
  for (const auto &[Failed, Damage] : Broken)
    drop(*Failed, "it would break the code: " + Damage);
  Applied += Kept.size();
  return Error::success();
}

Expected<Report> Fixer::run(Filter Permits, function_ref<void(Report &)> Narrow,
                            bool MayAddHeaders) {
  const auto Merge = [&] {
    Report R = mergeResults(Units, Tree, Graph);
    if (Narrow)
      Narrow(R);
    return R;
  };
  for (unsigned Round = 0;; ++Round) {
    Report R = Merge();
    std::vector<Choice> Choices = choose(R, Permits);
    while (addExtraIncluders(Choices)) {
      R = Merge();
      noteRefusals(Choices, R);
      Choices = choose(R, Permits);
    }
    if (Choices.empty() || Round == MaxRounds) {
      for (const auto &[Finding, Fix] : Choices)
        Dropped.emplace_back(
            purposeOf(Finding, Fix),
            Remark{
                Finding.Where,
                formatv(
                    "fix '{0}' left for another run, as one makes {1} rounds "
                    "of fixes at most",
                    Fix.Rewrite, MaxRounds)});
      if (MayAddHeaders && moveHelpers()) {
        completeFixes(Units, Tree, Finder, Settings, Current);
        R = Merge();
      }
      refuseWithdrawn(R);
      R.Fixed = Applied;
      return R;
    }
    if (Error Failure = applySound(Choices))
      return Failure;
    completeFixes(Units, Tree, Finder, Settings, Current);
  }
}

std::vector<FileChange> Fixer::changes() const {
  std::vector<FileChange> Changes;
  for (const auto &[File, After] : Current)
    if (!Original.contains(File))
      Changes.push_back({.File = File, .After = After, .IsNew = true});
    else if (After != Original.at(File))
      Changes.push_back({File, Original.at(File), After});
  return Changes;
}

} // namespace cudalint
