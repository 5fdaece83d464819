#include "tool/report/Changes.h"
#include "tool/load/Paths.h"
#include "tool/load/SourceScan.h"
#include "tool/report/Git.h"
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
      Result.Affected.insert(sys::path::filename(Path) == ".clang-tidy"
                                 ? sys::path::parent_path(Path).str()
                                 : canonicalPath(Path));
  }
  // No include line leads to a file that is gone, so those go by their names.
  StringSet<> Deleted;
  for (StringRef Path : Result.Affected.keys())
    if (!sys::fs::exists(Path))
      Deleted.insert(sys::path::filename(Path));
  StringMap<bool> Orphaned;
  const auto IsAffected = [&](StringRef File) {
    const auto [Known, IsNew] = Orphaned.try_emplace(File, false);
    if (IsNew && !Deleted.empty())
      Known->second = any_of(scanFile(File).Includes, [&](const Include &Line) {
        return Deleted.contains(sys::path::filename(Line.Name));
      });
    return Known->second || Result.affect(File);
  };
  Linted.Tree.narrow([&](const std::string &File) {
    return !Result.Affected.empty() &&
           (IsAffected(File) ||
            any_of(Finder.unitsOf(File), [&](const Unit &U) {
              return any_of(U.MayRead, IsAffected);
            }));
  });
  Result.Affected.insert_range(Linted.Tree.selected());
  return Result;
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
