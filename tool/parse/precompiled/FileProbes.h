#ifndef CUDALINT_TOOL_PARSE_PRECOMPILED_FILEPROBES_H
#define CUDALINT_TOOL_PARSE_PRECOMPILED_FILEPROBES_H

#include "tool/parse/dialect/SourceFileSystem.h"
#include "llvm/ADT/StringSet.h"
#include <string>

namespace cudalint {

/// Every question that a parse put to the disk, with its answer: the contents
/// of what it read, and whether each path that it tried exists. While all the
/// answers stand, the parse would go the same way. Times play no part.
class FileProbes {
public:
  /// Passes requests on to `Files` and records them here.
  llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem>
  watch(llvm::IntrusiveRefCntPtr<SourceFileSystem> Files);

  /// Takes in the `serialise`d probes of another parse.
  void merge(llvm::StringRef Serialised);

  std::string serialise() const;

private:
  llvm::StringSet<> Probes;
};

/// Asks the disk again, each question once.
class ProbeChecker {
public:
  bool allStand(llvm::StringRef Serialised);

private:
  llvm::StringMap<bool> Standing;
};

} // namespace cudalint

#endif
