#include "tool/scope/Changes.h"
#include "tool/load/text/SourceScan.h"
#include "tool/support/Git.h"
#include "tool/support/Paths.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace cudalint {

Expected<Changes> Changes::since(StringRef Revision, const Selection &Linted,
                                 UnitFinder &Finder) {
  Changes Result;
  for (const std::string &Project : Linted.projects()) {
    auto Paths = pathsChangedSince(Revision, Project);
    if (!Paths)
      return createStringError("--changed-since=" + Revision + ": " +
                               toString(Paths.takeError()));
    for (const std::string &Path : *Paths)
      Result.Affected.insert(
          is_contained<StringRef>({".clang-tidy", ProjectFileName},
                                  sys::path::filename(Path))
              ? sys::path::parent_path(Path).str()
              : canonicalPath(Path));
  }
  Result.narrow(Linted, Finder);
  return Result;
}

Changes Changes::to(ArrayRef<std::string> Paths, const Selection &Linted,
                    UnitFinder &Finder) {
  Changes Result;
  for (const std::string &Path : Paths)
    Result.Affected.insert(canonicalPath(Path));
  Result.narrow(Linted, Finder);
  return Result;
}

void Changes::narrow(const Selection &Linted, UnitFinder &Finder) {
  // No include line leads to a file that is gone, so those go by their names.
  for (StringRef Path : Affected.keys())
    if (!sys::fs::exists(Path))
      Deleted.insert(headerKey(Path));
  const auto IsAffected = [&](StringRef File) {
    return affect(File) ||
           (!Deleted.empty() &&
            any_of(Linted.Graph.scan(File).Includes, [&](const Include &Line) {
              return Deleted.contains(headerKey(Line.Name));
            }));
  };
  const auto IsComputed = [&](StringRef File) {
    return Linted.Graph.scan(File).HasComputedInclude;
  };
  std::vector<std::string> Reached;
  Linted.Tree.narrow([&](const std::string &File) {
    if (Affected.empty())
      return false;
    std::set<std::string> MayRead;
    for (Unit &U : Finder.unitsOf(File))
      MayRead.merge(U.MayRead);
    if (any_of(MayRead, IsAffected)) {
      Reached.push_back(File);
      return true;
    }
    if (none_of(MayRead, IsComputed))
      return false;
    Doubtful.insert(File);
    return Finder.isMainFile(File);
  });
  Affected.insert_range(Reached);
}

void Changes::settle(std::vector<LintedUnit> &Units, SourceTree &Tree) {
  std::vector<std::string> Reached;
  erase_if(Units, [&](const LintedUnit &U) {
    const UnitResult &R = U.Result;
    if (!Doubtful.contains(U.Input.File) || !U.Input.OnlyFor.empty())
      return false;
    if (R.Failure.empty() &&
        none_of(R.Files, [&](const UserFile &F) { return affect(F.Path); }) &&
        none_of(R.MissingHeaders, [&](StringRef Name) {
          return Deleted.contains(headerKey(Name));
        }))
      return true;
    for (const UserFile &File : R.Files)
      if (Doubtful.contains(File.Path))
        Reached.push_back(File.Path);
    return false;
  });
  Affected.insert_range(Reached);
  Tree.narrow([&](const std::string &File) { return affect(File); });
}

bool Changes::affect(StringRef File) const {
  for (; !File.empty(); File = sys::path::parent_path(File))
    if (Affected.contains(File))
      return true;
  return false;
}

void Changes::hideOthers(Report &R) const {
  erase_if(R.Findings, [&](const ReportedFinding &F) {
    return none_of(F.Sites, [&](const Site &S) { return affect(S.File); }) &&
           none_of(F.Notes,
                   [&](const Remark &N) { return affect(N.Where.File); });
  });
}

} // namespace cudalint
