#ifndef CUDALINT_TOOL_CLANGD_ACCEPTED_H
#define CUDALINT_TOOL_CLANGD_ACCEPTED_H

#include "tool/load/ProjectFile.h"
#include "tool/scope/Baseline.h"

namespace clang {
class ASTContext;
} // namespace clang

namespace cudalint {

/// The findings that the project file keeps out of the editor: those below its
/// impact, in its baseline or in an excluded header.
class Accepted {
public:
  explicit Accepted(llvm::StringRef File);

  void takeOut(std::vector<Finding> &Findings, llvm::StringRef Check,
               clang::ASTContext &Context) const;

  /// What is wrong with the project file or its baseline. Empty if nothing is.
  std::string Problem;

private:
  ProjectFile Settings;
  Baseline Entries;
};

} // namespace cudalint

#endif
