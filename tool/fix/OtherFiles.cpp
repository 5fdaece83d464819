#include "tool/fix/OtherFiles.h"
#include "tool/fix/EditSet.h"
#include "tool/merge/CrossUnitFixes.h"
#include "tool/run/UnitPool.h"
#include "tool/support/InputFile.h"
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

/// Adds a unit's part to the change. True if that is more than it was.
static Expected<bool> takePart(const LintedUnit &U, SharedChange &Change) {
  const std::string Name = "'" + displayPath(U.Input.File) + "'";
  if (!U.Result.Failure.empty())
    return failure(Name + " could not be read");
  bool Grew = false;
  for (const FindingResult &Part : U.Result.Findings) {
    if (Part.Unfinished.empty())
      return failure("in " + Name + ", " + Part.Refusals.front().Reason);
    const SharedChange &Own = Part.Unfinished.front().Shared;
    Grew |= addNew(Change.Declarations, Own.Declarations);
    Grew |= addNew(Change.Members, Own.Members);
    addNew(Change.Names, Own.Names);
    addNew(Change.Defined, Own.Defined);
    Change.MayLose |= Own.MayLose;
  }
  return Grew;
}

/// Hundreds of files may include the header. This moves enough of them to
/// `Users` to read each file that has one of the change's names.
static void addUsers(std::vector<Unit> &Includers, const SharedChange &Change,
                     std::vector<LintedUnit> &Users) {
  StringSet<> Settled;
  const auto Settle = [&](const Unit &U) {
    Settled.insert(U.File);
    Settled.insert_range(U.MayRead);
  };
  for (const LintedUnit &U : Users)
    Settle(U.Input);
  const auto HasName = [&](const std::string &File) {
    if (!Settled.insert(File).second)
      return false;
    const std::string Text = expectedToOptional(readSource(File)).value_or("");
    return hasWord(Text, Change.TypeName) ||
           any_of(Change.Names,
                  [&](StringRef Name) { return hasWord(Text, Name); });
  };
  erase_if(Includers, [&](const Unit &U) {
    // A file may be built in several ways.
    if (!HasName(U.File) && none_of(U.MayRead, HasName) &&
        Users.back().Input.File != U.File)
      return false;
    Settle(U);
    Users.push_back({.Input = U});
    return true;
  });
}

/// Leaves each unit of `Users` with its part of the fix.
static Error settle(std::vector<Unit> Includers, std::vector<LintedUnit> &Users,
                    SharedChange &Change, LintSettings Settings,
                    const Overlay &Texts) {
  Settings.CacheResults = false;
  for (unsigned Round = 0; Round < MaxRounds; ++Round) {
    addUsers(Includers, Change, Users);
    Settings.Wanted = {.Continued = Change};
    lintUnits(to_vector(make_pointer_range(Users)), Settings, Texts);
    bool Grew = false;
    for (const LintedUnit &U : Users) {
      Expected<bool> IsMore = takePart(U, Change);
      if (!IsMore)
        return IsMore.takeError();
      Grew |= *IsMore;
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
  std::vector<Unit> Includers;
  for (const std::string &Main :
       Finder.mainFilesIncluding(canonicalPath(Fix.Shared.Header)))
    if (Main != Origin.Input.File)
      append_range(Includers, Finder.unitsOf(Main));
  std::vector<LintedUnit> Users = {{.Input = Origin.Input}};
  if (Error Failure =
          settle(std::move(Includers), Users, Fix.Shared, Settings, Texts))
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
