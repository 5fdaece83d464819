#ifndef CUDALINT_TOOL_LOAD_TOOLKIT_H
#define CUDALINT_TOOL_LOAD_TOOLKIT_H

#include "llvm/Support/Error.h"
#include <string>
#include <vector>

namespace cudalint {

/// The headers that every parse needs.
struct Toolkit {
  /// The folder of `cuda_runtime.h`.
  std::string CudaIncludeDir;
  /// As in `CUDA_VERSION`: 13000 for 13.0.
  unsigned CudaVersion = 0;
  std::string ClangResourceDir;
  /// Every folder to pass with `-isystem`, in order. NVIDIA's Python packages
  /// of CUDA 12 have one each. `/usr/include` is never among them: ahead of the
  /// C++ library it would break `#include_next`.
  std::vector<std::string> IncludeDirs;
  /// Flags of Clang's driver that lead to the C and C++ libraries' headers.
  std::vector<std::string> HostFlags;
};

/// The parent of Clang's own `include` folder: the one that this program's
/// package carries, else the one that it was built with.
std::string clangResourceDir();

/// Uses `CudaPath` if it is not empty, and otherwise searches as
/// docs/install.md describes. An error says how to get what is missing.
llvm::Expected<Toolkit> findToolkit(llvm::StringRef CudaPath);

} // namespace cudalint

#endif
