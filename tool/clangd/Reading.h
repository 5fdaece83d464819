// A Clang plugin that joins each parse under an adapted command, and does for
// it what `tool/parse` does for the command line.

#ifndef CUDALINT_TOOL_CLANGD_READING_H
#define CUDALINT_TOOL_CLANGD_READING_H

#include "checks/analysis/ast/ParseRecord.h"
#include <memory>

namespace cudalint {

/// What the parse of an edited file leaves for the checks.
struct Reading {
  /// The parse that has just begun on this thread. Null if its command was not
  /// adapted.
  static std::shared_ptr<Reading> of(const clang::Preprocessor &PP);

  /// Set it before the parse, or `Record` stays incomplete.
  bool IsWanted = false;
  ParseRecord Record;
  /// The inactive `#if` branches of the file.
  std::vector<clang::SourceRange> Skipped;
};

} // namespace cudalint

#endif
