#ifndef CUDALINT_TOOL_SCOPE_SELECTION_H
#define CUDALINT_TOOL_SCOPE_SELECTION_H

#include "tool/load/IncludeGraph.h"

namespace cudalint {

/// The paths on the command line, and the tree that they were selected from.
class Selection {
public:
  Selection(llvm::ArrayRef<std::string> Paths, SourceTree &Tree,
            IncludeGraph &Graph);

  /// The folder that reports for other machines are relative to: the
  /// repository, or else the working directory or the named folder.
  const std::string &root() const { return Root; }

  /// The project of each named path.
  const std::set<std::string> &projects() const { return Projects; }

  /// Whether a path is, or lies below, one that was named.
  bool spans(llvm::StringRef Path) const;

  bool liesUnder(llvm::StringRef Folder) const;

  SourceTree &Tree;
  IncludeGraph &Graph;

private:
  std::vector<std::string> Named;
  std::set<std::string> Projects;
  std::string Root;
};

} // namespace cudalint

#endif
