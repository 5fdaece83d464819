#ifndef CUDALINT_TOOL_PARSE_DIALECT_PREPROCESSORLOG_H
#define CUDALINT_TOOL_PARSE_DIALECT_PREPROCESSORLOG_H

#include "clang/Basic/SourceLocation.h"
#include <string>
#include <vector>

namespace clang {
class Preprocessor;
} // namespace clang

namespace cudalint {

/// The tests of a conditional in user code, as far as they have been read.
struct Conditional {
  /// As in "#ifdef A" or "#if A, #elif B".
  std::string Text;
  std::vector<clang::SourceRange> Tests;
  /// It tests `__CUDA_ARCH__`, so the other pass may go another way.
  bool DependsOnPass = false;
  /// Unlike `#if 0`.
  bool TestsMacro = false;
  /// A missing header that may define a macro which was tested in vain.
  std::string MissingHeader;
};

/// A branch that was not taken.
struct SkippedBranch : Conditional {
  clang::SourceRange Range;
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
