#ifndef CUDALINT_TOOL_CLANGD_INCLUDERCUT_H
#define CUDALINT_TOOL_CLANGD_INCLUDERCUT_H

#include "clang/Lex/PPCallbacks.h"

namespace clang {
class CompilerInstance;
class Diagnostic;
class Preprocessor;
} // namespace clang

namespace cudalint {

/// A CUDA header often leans on what comes before its `#include` line. So its
/// command includes a `.cu` file by force, and this ends the reading of that
/// file where it reaches the header.
class IncluderCut : public clang::PPCallbacks {
public:
  /// Null unless the compiler builds the preamble of such a header. The
  /// preprocessor owns the result.
  static IncluderCut *attachTo(clang::CompilerInstance &Compiler);

  explicit IncluderCut(clang::Preprocessor &PP) : PP(PP) {}

  /// Must see each diagnostic. False for those that are the includer's, or that
  /// the cut caused.
  bool concernsHeader(const clang::Diagnostic &Info);

  void LexedFileChanged(clang::FileID File, LexedFileChangeReason Reason,
                        clang::SrcMgr::CharacteristicKind, clang::FileID,
                        clang::SourceLocation) override;

private:
  void skipRestOfFile();

  clang::Preprocessor &PP;
  bool IsCutting = false;
  bool IsInHeader = false;
};

} // namespace cudalint

#endif
