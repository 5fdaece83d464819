#ifndef CUDALINT_TOOL_OUTPUT_SOURCETEXT_H
#define CUDALINT_TOOL_OUTPUT_SOURCETEXT_H

#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringRef.h"
#include <string>
#include <vector>

namespace cudalint {

/// A line, and a column in UTF-16 code units. Both count from 1.
struct TextPosition {
  unsigned Line = 1, Column = 1;
};

/// A file as GitHub and editors see it: as lines of UTF-16.
class SourceText {
public:
  explicit SourceText(std::string Bytes);

  llvm::StringRef bytes() const { return Bytes; }

  size_t lineCount() const { return LineStarts.size(); }
  /// The lines from `First` to `Last`, as far as there are any, with their
  /// ends.
  llvm::StringRef lines(int64_t First, int64_t Last) const;

  /// A byte that is not UTF-8 counts as one unit, and a byte-order mark as
  /// none.
  TextPosition positionOf(size_t Offset) const;

  /// The `primaryLocationLineHash` by which code scanning follows an alert. It
  /// has to be what GitHub would compute, or the upload warns of the
  /// difference.
  std::string lineHash(unsigned Line);

private:
  std::string Bytes;
  std::vector<size_t> LineStarts = {0};
  std::vector<std::string> LineHashes;
};

/// Reads each file once. One that cannot be read counts as empty.
class SourceTexts {
public:
  SourceText &operator[](llvm::StringRef File);

private:
  llvm::StringMap<SourceText> Files;
};

} // namespace cudalint

#endif
