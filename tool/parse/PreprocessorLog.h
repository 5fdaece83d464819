#ifndef CUDALINT_TOOL_PARSE_PREPROCESSORLOG_H
#define CUDALINT_TOOL_PARSE_PREPROCESSORLOG_H

#include "clang/Basic/SourceLocation.h"
#include <string>
#include <vector>

namespace clang {
class Preprocessor;
} // namespace clang

namespace cudalint {

/// A branch of a conditional in user code that was not taken.
struct SkippedBranch {
  clang::SourceRange Range;
  /// The conditional tests `__CUDA_ARCH__`, so the other pass may take it.
  bool DependsOnPass = false;
};

/// What the preprocessor read and what it left out.
struct PreprocessorLog {
  /// Each reading of a file that is not a system header.
  std::vector<clang::FileID> UserFiles;
  std::vector<std::string> MissingHeaders;
  std::vector<SkippedBranch> Skipped;
  /// The macros that user code gives a new meaning without an `#undef`.
  std::vector<std::string> RedefinedMacros;

  /// Starts recording. From then on a missing header is no error.
  void attachTo(clang::Preprocessor &PP);
};

} // namespace cudalint

#endif
