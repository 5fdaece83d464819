#ifndef CUDALINT_TOOL_SUPPORT_PROGRESS_H
#define CUDALINT_TOOL_SUPPORT_PROGRESS_H

#include "llvm/ADT/StringRef.h"

namespace cudalint {

/// One line of progress on standard error, if that is a terminal. It is erased
/// at the end.
class Progress {
public:
  explicit Progress(size_t Total);
  Progress(const Progress &) = delete;
  ~Progress();

  void advance(llvm::StringRef Finished);

private:
  void draw(llvm::StringRef Label) const;

  size_t Done = 0, Total;
  bool Visible;
};

} // namespace cudalint

#endif
