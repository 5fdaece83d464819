#include "tool/scope/Selection.h"
#include "tool/support/Paths.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace cudalint {

Selection::Selection(ArrayRef<std::string> Paths, SourceTree &Tree,
                     IncludeGraph &Graph)
    : Tree(Tree), Graph(Graph) {
  const auto ProjectOf = [&](const std::string &Path) {
    return Tree.projectRoot(sys::fs::is_directory(Path) ? joinPath(Path, "file")
                                                        : Path);
  };
  for (const std::string &Path : Paths)
    Projects.insert(ProjectOf(Named.emplace_back(canonicalPath(Path))));
  Root = *Projects.begin();
  while (!liesUnder(Root))
    Root = sys::path::parent_path(Root).str();
  // A submodule is a project of its own, but is seen from the one around it.
  if (const std::string Here = ProjectOf(canonicalPath("."));
      sys::fs::exists(joinPath(Here, ".git")) && isUnder(Root, Here))
    Root = Here;
}

bool Selection::spans(StringRef Path) const {
  return any_of(Named, [&](StringRef Top) { return isUnder(Path, Top); });
}

bool Selection::liesUnder(StringRef Folder) const {
  return all_of(Named, [&](StringRef Path) { return isUnder(Path, Folder); });
}

} // namespace cudalint
