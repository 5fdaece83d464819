#include "tool/scope/BaselineMatch.h"
#include "tool/merge/Wording.h"
#include "tool/support/Paths.h"
#include "tool/worker/Coverage.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <filesystem>

using namespace llvm;
using sys::path::parent_path;

namespace cudalint {

/// The folder that the entries' paths start from. For a new baseline it is the
/// top of the project, or the baseline's own folder if that is further down. An
/// old one may have been written from elsewhere, so it gets the folder above
/// the linted files in which most of its files exist.
static std::string findRoot(const Baseline &Entries, StringRef File,
                            const Selection &Linted) {
  const std::string Home = parent_path(canonicalPath(File)).str();
  std::string Best = isUnder(Home, Linted.root()) && Linted.liesUnder(Home)
                         ? Home
                         : Linted.root();
  constexpr size_t MaxProbes = 32;
  SmallVector<StringRef> Files;
  for (const SiteKey &Key : make_first_range(Entries))
    if (Files.empty() || Files.back() != Key.File)
      Files.push_back(Key.File);
  const auto CountIn = [&](StringRef Folder) {
    size_t Count = 0;
    for (size_t I = 0; I < Files.size();
         I += divideCeil(Files.size(), MaxProbes))
      Count += sys::fs::exists(joinPath(Folder, Files[I]));
    return Count;
  };
  size_t Most = CountIn(Best);
  if (2 * Most > std::min(Files.size(), MaxProbes))
    return Best;
  std::set<StringRef> Folders;
  for (StringRef Path : Linted.Tree.selected())
    while (!(Path = parent_path(Path)).empty())
      Folders.insert(Path);
  for (const StringRef Folder : Folders)
    if (const size_t Count = CountIn(Folder); Count > Most) {
      Most = Count;
      Best = Folder;
    }
  return Best;
}

BaselineMatch::BaselineMatch(Baseline Accepted, StringRef File,
                             const Selection &Linted,
                             ArrayRef<LintedUnit> Units, const Report &Whole)
    : Entries(std::move(Accepted)), Root(findRoot(Entries, File, Linted)) {
  followRenames(sitesOf(Whole));
  findJudged(Linted, Units, Whole);
}

SiteKey BaselineMatch::keyOf(const FindingResult &F, const Site &S) const {
  return {
      asUtf8(std::filesystem::path(S.File).lexically_relative(Root).string()),
      asUtf8(S.Function), F.Check, asUtf8(S.Code)};
}

BaselineMatch::Sites BaselineMatch::sitesOf(const Report &R) const {
  Sites Found;
  for (const ReportedFinding &F : R.Findings) {
    for (const Site &S : F.Sites)
      Found[keyOf(F, S)][S.Offset] = S.Near;
    for (const Site &S : F.Uses)
      if (Entries.contains(keyOf(F, S)))
        Found[keyOf(F, S)][S.Offset] = S.Near;
  }
  return Found;
}

bool BaselineMatch::isGone(const std::string &File) const {
  // A name that was not UTF-8 cannot be looked up.
  return !StringRef(File).contains("\uFFFD") &&
         !sys::fs::exists(joinPath(Root, File));
}

/// A file with no entries takes over those of a file that is gone, if it has
/// most of them, and one in the same surroundings.
void BaselineMatch::followRenames(const Sites &Found) {
  std::map<std::string, std::vector<SiteKey>> KeysOf;
  for (const SiteKey &Key : make_first_range(Entries))
    KeysOf[Key.File].push_back(Key);
  std::set<std::string> Unlisted;
  for (const SiteKey &Key : make_first_range(Found))
    if (!KeysOf.contains(Key.File))
      Unlisted.insert(Key.File);
  for (const auto &[Old, Keys] : KeysOf) {
    if (Unlisted.empty() || !isGone(Old))
      continue;
    std::string Heir;
    size_t Most = Keys.size() / 2;
    for (const std::string &New : Unlisted) {
      const size_t Shared = count_if(Keys, [&](const SiteKey &Key) {
        return Found.contains({New, Key.Function, Key.Check, Key.Code});
      });
      const auto IsUnmoved = [&](const SiteKey &Key) {
        const auto Now = Found.find({New, Key.Function, Key.Check, Key.Code});
        return Now != Found.end() &&
               any_of(make_second_range(Now->second), [&](const auto &Near) {
                 return Entries.at(Key).contains(Near);
               });
      };
      if (Shared > Most && any_of(Keys, IsUnmoved)) {
        Most = Shared;
        Heir = New;
      }
    }
    if (!Unlisted.erase(Heir))
      continue;
    for (const SiteKey &Key : Keys) {
      auto Entry = Entries.extract(Key);
      Entry.key().File = Heir;
      Entries.insert(std::move(Entry));
    }
  }
}

/// Whether the run saw all that there is to find in a file. What a header shows
/// depends on the files that include it, so all of those must have been linted.
static bool wasSeenWhole(const std::string &File,
                         ArrayRef<const LintedUnit *> Readers,
                         const Selection &Linted,
                         const std::set<std::string> &Troubled) {
  SourceTree &Tree = Linted.Tree;
  if (Readers.empty() ? !Tree.selected().contains(File)
                      : !Tree.isReported(File))
    return false;
  const bool IsProgram = kindOf(File) == FileKind::Cuda &&
                         Readers.size() == 1 &&
                         Readers.front()->Input.File == File;
  std::vector<std::string> Around = {File};
  std::set<std::string> Listed = {File};
  for (size_t Next = 0; !IsProgram && Next < Around.size(); ++Next)
    for (const std::string &Includer : Linted.Graph.includersOf(Around[Next])) {
      if (!Tree.selected().contains(Includer))
        return false;
      if (Listed.insert(Includer).second)
        Around.push_back(Includer);
    }
  return none_of(Around, [&](auto &Path) { return Troubled.contains(Path); });
}

void BaselineMatch::findJudged(const Selection &Linted,
                               ArrayRef<LintedUnit> Units,
                               const Report &Whole) {
  std::map<std::string, std::vector<const LintedUnit *>> Readers;
  for (const LintedUnit &U : Units)
    for (const UserFile &File : U.Result.Files)
      if (U.Input.covers(File.Path))
        Readers[File.Path].push_back(&U);
  std::set<std::string> Troubled;
  for (const FileReport &File : Whole.Files)
    if (File.Status == FileStatus::Failed)
      Troubled.insert(File.File);
  for (const Gap &G : concat<const Gap>(Whole.KernelGaps, Whole.HostGaps))
    Troubled.insert(G.Where.File);
  std::set<std::pair<std::string, std::string>> Inactive;
  for (const Gap &K :
       concat<const Gap>(Whole.InactiveKernels, Whole.InactiveFunctions))
    Inactive.emplace(K.Where.File, unqualified(K.Name));

  std::map<std::string, bool> IsSeen;
  for (const SiteKey &Key : make_first_range(Entries)) {
    const std::string File = canonicalPath(Key.File, Root);
    const auto [Seen, IsNew] = IsSeen.try_emplace(File);
    if (IsNew)
      Seen->second = isGone(Key.File)
                         ? Linted.spans(File)
                         : wasSeenWhole(File, Readers[File], Linted, Troubled);
    if (Seen->second && !Inactive.contains({File, unqualified(Key.Function)}) &&
        all_of(Readers[File], [&](const LintedUnit *U) {
          return U->Checks.Enabled.contains(Key.Check);
        }))
      Judged.insert(Key);
  }
}

size_t BaselineMatch::countStale(const Sites &Found) const {
  size_t Stale = 0;
  for (const SiteKey &Key : Judged) {
    const size_t Listed = Entries.at(Key).size();
    const size_t Left = Found.contains(Key) ? Found.at(Key).size() : 0;
    Stale += Listed - std::min(Listed, Left);
  }
  return Stale;
}

void BaselineMatch::hide(Report &R) const {
  const Sites Found = sitesOf(R);
  std::map<SiteKey, std::set<unsigned>> NewOffsets;
  for (const auto &[Key, Alike] : Found)
    NewOffsets[Key] =
        newAmong(Alike, Entries.contains(Key) ? Entries.at(Key)
                                              : std::multiset<std::string>());

  std::vector<ReportedFinding> Shown;
  for (ReportedFinding &F : R.Findings) {
    std::vector<Remark> New;
    for (const Site &S : F.Sites)
      if (NewOffsets[keyOf(F, S)].contains(S.Offset))
        New.push_back({S, "this one is new; the baseline holds the rest"});
    // A fault in a macro is accepted at its definition or at any use.
    if (New.empty() || any_of(F.Uses, [&](const Site &S) {
          return Entries.contains(keyOf(F, S));
        }))
      continue;
    if (New.size() < F.Sites.size())
      F.Notes.insert(F.Notes.begin(), New.begin(), New.end());
    Shown.push_back(std::move(F));
  }
  const BaselineUse Before = R.Accepted.value_or(BaselineUse());
  R.Accepted = {.Hidden = Before.Hidden + R.Findings.size() - Shown.size(),
                .Stale = Before.Stale + countStale(Found)};
  R.Findings = std::move(Shown);
}

BaselineMatch::Update BaselineMatch::updateBy(const Report &R) const {
  const Sites Found = sitesOf(R);
  Update Next{.Entries = Entries, .Dropped = countStale(Found)};
  for (const SiteKey &Key : Judged)
    Next.Entries.erase(Key);
  size_t Confirmed = 0;
  for (const auto &[Key, Alike] : Found) {
    Confirmed += Alike.size();
    if (auto &Kept = Next.Entries[Key]; Alike.size() >= Kept.size()) {
      const auto Surroundings = make_second_range(Alike);
      Kept = {Surroundings.begin(), Surroundings.end()};
    }
  }
  Next.Unjudged = countEntries(Next.Entries) - Confirmed;
  return Next;
}

} // namespace cudalint
