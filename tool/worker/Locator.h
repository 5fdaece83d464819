#ifndef CUDALINT_TOOL_WORKER_LOCATOR_H
#define CUDALINT_TOOL_WORKER_LOCATOR_H

#include "tool/worker/UnitResult.h"
#include "clang/Basic/SourceLocation.h"
#include "llvm/ADT/DenseMap.h"
#include <optional>

namespace clang {
class ASTContext;
class SourceManager;
} // namespace clang

namespace cudalint {

/// Turns Clang's locations into ones that outlive the AST.
class Locator {
public:
  explicit Locator(const clang::ASTContext &Context);

  /// The canonical path. Empty for a buffer that is no file.
  std::string path(clang::FileID File);
  Place place(clang::SourceLocation Where);
  KernelId kernelId(const clang::FunctionDecl &Kernel);
  /// Gives nothing unless the range is a stretch of one of the user's files.
  std::optional<FileEdit> edit(const Edit &E);
  /// The text from which the range was expanded.
  llvm::StringRef text(clang::SourceRange Range) const;

private:
  const clang::ASTContext &Context;
  const clang::SourceManager &Sources;
  llvm::DenseMap<clang::FileID, std::string> Paths;
};

} // namespace cudalint

#endif
