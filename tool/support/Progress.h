#ifndef CUDALINT_TOOL_SUPPORT_PROGRESS_H
#define CUDALINT_TOOL_SUPPORT_PROGRESS_H

#include "llvm/ADT/StringRef.h"

namespace cudalint {

/// One line of progress on standard error, if that is a terminal. It is erased
/// at the end.
class Progress {
public:
  /// Turns all progress off.
  static inline bool IsQuiet = false;

  Progress() = default;
  Progress(const Progress &) = delete;
  ~Progress();

  void expect(size_t More);
  void advance(llvm::StringRef Finished);

private:
  void draw(llvm::StringRef Label) const;

  size_t Done = 0, Total = 0;
  bool Visible = false;
};

} // namespace cudalint

#endif
