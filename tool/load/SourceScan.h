#ifndef CUDALINT_TOOL_LOAD_SOURCESCAN_H
#define CUDALINT_TOOL_LOAD_SOURCESCAN_H

#include "llvm/ADT/StringRef.h"
#include <set>
#include <string>
#include <vector>

namespace cudalint {

struct Include {
  std::string Name;
  bool Angled = false;

  bool namesCudaHeader() const;
};

/// A `__global__` function with a body, outside macro definitions.
struct WrittenKernel {
  std::string Name;
  unsigned NameOffset = 0;
  unsigned BodyOffset = 0;
};

/// What the tokens of a text show without preprocessing, so in every branch
/// of its conditionals.
struct SourceScan {
  std::vector<Include> Includes;
  std::vector<WrittenKernel> Kernels;
  /// The name before each `<<<`; empty where an expression stands there.
  std::set<std::string> Launched;
  /// It calls a function named like those of CUDA or its libraries.
  bool CallsCuda = false;
  bool DefinesMain = false;
  bool NeedsCxx20 = false;
  /// Nothing is known of the file, so it may hold anything.
  bool IsUnreadable = false;

  /// Whether only a CUDA compiler could build it.
  bool hasCudaSyntax() const { return !Kernels.empty() || !Launched.empty(); }
  bool hasCudaCode() const { return hasCudaSyntax() || CallsCuda; }
};

SourceScan scanSource(llvm::StringRef Text);

/// Sees through UTF-16 too, so that such a file is refused and not overlooked.
SourceScan scanFile(llvm::StringRef Path);

} // namespace cudalint

#endif
