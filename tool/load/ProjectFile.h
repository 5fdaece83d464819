// `.cuda-access-lint.yaml`: the settings that the command line, the hook and
// the editor share. docs/configuration.md describes it.

#ifndef CUDALINT_TOOL_LOAD_PROJECTFILE_H
#define CUDALINT_TOOL_LOAD_PROJECTFILE_H

#include "checks/check/Finding.h"
#include "tool/load/IgnorePatterns.h"
#include "llvm/ADT/StringMap.h"
#include <memory>

namespace cudalint {

constexpr llvm::StringLiteral ProjectFileName = ".cuda-access-lint.yaml";

struct ProjectFile {
  /// Both are empty if there is none.
  std::string Path, Folder;
  /// Globs, with commas between.
  std::string Checks;
  IgnorePatterns Excluded;
  /// Their paths start at `Folder`.
  std::vector<std::string> Flags;
  std::optional<Impact> MinImpact;
  /// A canonical path, or empty.
  std::string Baseline;
  /// What is wrong with the file, with its name. Empty if nothing is.
  std::string Problem;

  bool excludes(llvm::StringRef File, bool IsDirectory = false) const;
};

class ProjectFiles {
public:
  /// The nearest one above a file, within its repository.
  const ProjectFile &of(llvm::StringRef File);

private:
  std::shared_ptr<const ProjectFile> atOrAbove(llvm::StringRef Folder);

  llvm::StringMap<std::shared_ptr<const ProjectFile>> OfFolder;
};

} // namespace cudalint

#endif
