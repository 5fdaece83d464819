#ifndef CUDALINT_TOOL_PARSE_PRECOMPILED_PRELUDECACHE_H
#define CUDALINT_TOOL_PARSE_PRECOMPILED_PRELUDECACHE_H

#include "tool/parse/precompiled/FileProbes.h"
#include "tool/parse/precompiled/Precompile.h"
#include "llvm/ADT/ArrayRef.h"

namespace cudalint {

/// How many units a parse serves.
enum class Readers : bool { One, Many };

/// What comes precompiled before a unit: the prelude, and on top of it perhaps
/// some library headers.
class PrecompiledPrelude {
public:
  /// `Shared` is that part of a `ClangCommand`. A header is built if none is
  /// stored that is whole and up to date, and goes to `CacheDir` or, failing
  /// that, to `SpareDir`. Several processes may do this at once.
  PrecompiledPrelude(llvm::ArrayRef<std::string> Shared,
                     llvm::StringRef CacheDir, llvm::StringRef SpareDir,
                     Readers For);

  /// In place of any before. Adds none if the headers have errors, or, for one
  /// reader, while another process is precompiling them.
  void addLibraries(llvm::ArrayRef<std::string> Headers);
  void dropLibraries() { Libraries.reset(); }

  /// False if the prelude has errors, or if there is no place to keep it.
  bool isUsable() const { return Prelude.has_value(); }
  const Precompiled *libraries() const {
    return Libraries ? &*Libraries : nullptr;
  }

  llvm::ArrayRef<std::string> libraryHeaders() const { return LibraryHeaders; }

  /// Adds the headers to a parse that this object outlives.
  void addTo(std::vector<std::string> &Arguments, SourceFileSystem &Files,
             FileProbes &Probes) const;

private:
  std::optional<Precompiled> obtain(llvm::StringRef Source,
                                    llvm::StringRef ExtraKey) const;

  std::vector<std::string> Shared, LibraryHeaders;
  std::string CacheDir, SpareDir;
  std::optional<Precompiled> Prelude, Libraries;
  std::string LibrarySource;
  Readers For;
};

} // namespace cudalint

#endif
