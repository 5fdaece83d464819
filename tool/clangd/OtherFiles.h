// clangd parses one file, and some fixes change how a kernel is launched. This
// asks the text of the rest of the project.

#ifndef CUDALINT_TOOL_CLANGD_OTHERFILES_H
#define CUDALINT_TOOL_CLANGD_OTHERFILES_H

#include "llvm/ADT/StringRef.h"
#include <string>

namespace cudalint {

struct OtherUse {
  /// Another file launches the kernel.
  bool IsCertain = false;
  /// Otherwise, what has to be assumed. Empty if no other file names it.
  std::string Assumption;
};

/// How files other than `Home` use the kernel of this unqualified name, as they
/// were saved at most a few seconds ago.
OtherUse otherUseOf(llvm::StringRef Kernel, const std::string &Home);

} // namespace cudalint

#endif
