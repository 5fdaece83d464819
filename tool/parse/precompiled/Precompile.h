#ifndef CUDALINT_TOOL_PARSE_PRECOMPILED_PRECOMPILE_H
#define CUDALINT_TOOL_PARSE_PRECOMPILED_PRECOMPILE_H

#include "tool/parse/dialect/SourceFileSystem.h"
#include "tool/support/CacheFolder.h"
#include <vector>

namespace clang {
class CompilerInstance;
} // namespace clang

namespace cudalint {

/// A precompiled header, with what tells whether it suits a unit.
class Precompiled {
public:
  /// Runs `Compiler`, which reads `Files`, and gives an entry's bytes.
  static std::string build(clang::CompilerInstance &Compiler,
                           llvm::IntrusiveRefCntPtr<SourceFileSystem> Files);

  /// Gives nothing unless `build` made the entry.
  static std::optional<Precompiled> unpack(CacheEntry Entry);

  /// Empty if the source has errors.
  llvm::StringRef header() const { return Parts[0]; }
  /// The `FileProbes` of its parse, serialised.
  llvm::StringRef probes() const { return Parts[1]; }
  /// The headers that it looked for on the search path, as it spells them.
  std::vector<llvm::StringRef> includes() const;
  /// Whether its source holds the word. May say yes in error.
  bool mentions(llvm::StringRef Word) const;
  /// Whether its source defines the macro. May say yes in error.
  bool defines(llvm::StringRef Macro) const;

private:
  std::unique_ptr<llvm::MemoryBuffer> Storage;
  llvm::SmallVector<llvm::StringRef, 4> Parts;
};

} // namespace cudalint

#endif
