#include "tool/fix/OtherFiles.h"
#include "tool/fix/EditSet.h"
#include "tool/merge/CrossUnitFixes.h"
#include "tool/run/UnitPool.h"
#include "tool/support/Paths.h"

using namespace llvm;

namespace cudalint {

/// Each round follows the buffer one file further.
static constexpr unsigned MaxRounds = 12;

template <typename Item>
static bool addNew(std::vector<Item> &Known, const std::vector<Item> &Others) {
  const size_t Before = Known.size();
  for (const Item &Each : Others)
    if (!is_contained(Known, Each))
      Known.push_back(Each);
  return Known.size() > Before;
}

static Error failure(const Twine &Reason) { return createStringError(Reason); }

/// Leaves each unit with its part of the fix.
static Error settle(std::vector<LintedUnit> &Users, SharedChange &Change,
                    LintSettings Settings, const Overlay &Texts) {
  Settings.CacheResults = false;
  for (unsigned Round = 0; Round < MaxRounds; ++Round) {
    Settings.Wanted = {.Continued = Change};
    lintUnits(to_vector(make_pointer_range(Users)), Settings, Texts);
    bool Grew = false;
    for (const LintedUnit &U : Users) {
      const std::string Name = "'" + displayPath(U.Input.File) + "'";
      if (!U.Result.Failure.empty())
        return failure(Name + " could not be read");
      for (const FindingResult &Part : U.Result.Findings) {
        if (Part.Unfinished.empty())
          return failure("in " + Name + ", " + Part.Refusals.front().Reason);
        const SharedChange &Own = Part.Unfinished.front().Shared;
        Grew |= addNew(Change.Declarations, Own.Declarations);
        Grew |= addNew(Change.Members, Own.Members);
        addNew(Change.Defined, Own.Defined);
        Change.MayLose |= Own.MayLose;
      }
    }
    if (!Grew)
      return Error::success();
  }
  return failure("the buffer passes through too many files");
}

static Expected<FixResult> complete(FixResult Fix, const LintedUnit &Origin,
                                    SourceTree &Tree, UnitFinder &Finder,
                                    const LintSettings &Settings,
                                    const Overlay &Texts) {
  std::vector<LintedUnit> Users = {{.Input = Origin.Input}};
  for (const std::string &Main :
       Finder.mainFilesIncluding(canonicalPath(Fix.Shared.Header)))
    if (Main != Origin.Input.File)
      for (Unit &U : Finder.unitsOf(Main))
        Users.push_back({.Input = std::move(U)});
  if (Error Failure = settle(Users, Fix.Shared, Settings, Texts))
    return Failure;
  if (const auto Stranger = findUnreadUser(Fix.Shared.TypeName, Users, Tree))
    return failure("'" + displayPath(*Stranger) + "' names '" +
                   Fix.Shared.TypeName + "' without its header");
  for (const std::string &Usr : Fix.Shared.Declarations)
    if (!is_contained(Fix.Shared.Defined, Usr))
      return failure("the buffer reaches code that is not in the project");

  std::set<FileEdit> Edits;
  for (const LintedUnit &U : Users)
    for (const FindingResult &Part : U.Result.Findings)
      Edits.insert(Part.Unfinished.front().Edits.begin(),
                   Part.Unfinished.front().Edits.end());
  EditSet Together;
  for (const FileEdit &Each : Edits)
    if (Together.add(Each) != EditSet::Outcome::Added)
      return failure("two files would change '" + displayPath(Each.File) +
                     "' differently");
  Fix.Edits.assign(Edits.begin(), Edits.end());
  if (Fix.Shared.MayLose)
    Fix.When = Applies::OnRequest;
  return Fix;
}

void completeFixes(MutableArrayRef<LintedUnit> Units, SourceTree &Tree,
                   UnitFinder &Finder, const LintSettings &Settings,
                   const Overlay &Texts) {
  // The findings of a kernel often start from the same declarations.
  std::map<std::vector<FileEdit>, std::variant<FixResult, std::string>> Known;
  for (LintedUnit &U : Units)
    for (FindingResult &F : U.Result.Findings)
      for (FixResult &Start : std::exchange(F.Unfinished, {})) {
        const auto [Entry, IsNew] = Known.try_emplace(Start.Edits);
        if (IsNew) {
          Expected<FixResult> Whole =
              complete(Start, U, Tree, Finder, Settings, Texts);
          if (Whole)
            Entry->second = std::move(*Whole);
          else
            Entry->second = toString(Whole.takeError());
        }
        const auto *Whole = std::get_if<FixResult>(&Entry->second);
        if (!Whole) {
          F.Refusals.push_back(
              {Start.Rewrite, std::get<std::string>(Entry->second)});
          continue;
        }
        Start.Edits = Whole->Edits;
        Start.When = Whole->Shared.MayLose ? Applies::OnRequest : Start.When;
        // It takes the place of the version that leaves the host code alone.
        erase_if(F.Fixes, [&](const FixResult &Other) {
          return Other.Rewrite == Start.Rewrite && Other.When == Applies::Never;
        });
        F.Fixes.insert(find_if(F.Fixes,
                               [&](const FixResult &Other) {
                                 return Other.When > Start.When;
                               }),
                       std::move(Start));
      }
}

} // namespace cudalint
