#ifndef CUDALINT_TOOL_PARSE_DIALECT_SOURCEFILESYSTEM_H
#define CUDALINT_TOOL_PARSE_DIALECT_SOURCEFILESYSTEM_H

#include "tool/load/Respelling.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/VirtualFileSystem.h"
#include <cstdint>
#include <map>
#include <string>

namespace cudalint {

/// Texts that stand in for files on disk, by canonical path.
using Overlay = std::map<std::string, std::string>;

/// Identifies a file's bytes, to notice that they changed.
uint64_t hashContents(llvm::StringRef Bytes);

/// `Disk`, and the embedded headers.
class EmbeddingFileSystem : public llvm::vfs::ProxyFileSystem {
public:
  explicit EmbeddingFileSystem(llvm::IntrusiveRefCntPtr<FileSystem> Disk);

  /// Adds a file beside those headers. `Bytes` must outlive this.
  void addVirtualFile(llvm::StringRef Path, llvm::StringRef Bytes);

  llvm::ErrorOr<llvm::vfs::Status> status(const llvm::Twine &Path) override;
  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>>
  openFileForRead(const llvm::Twine &Path) override;
  bool exists(const llvm::Twine &Path) override { return bool(status(Path)); }

private:
  FileSystem &holderOf(const llvm::Twine &Path);

  llvm::vfs::InMemoryFileSystem Virtual;
};

/// The disk as the command line's parser sees it: also with the overlay, spaced
/// launch chevrons closed up, and headers named as the disk spells them.
class SourceFileSystem : public EmbeddingFileSystem {
public:
  explicit SourceFileSystem(const Overlay &Texts, Respellings Respelled = {});

  /// The hash of a file as it was read, before any repair.
  uint64_t hashOf(llvm::StringRef Canonical) const {
    return Hashes.lookup(Canonical);
  }

  /// Names the first file that was there but could not be read as a source, and
  /// says why. The parser got an empty file instead. Empty if there was none.
  const std::string &refusal() const { return Refusal; }

  llvm::ErrorOr<llvm::vfs::Status> status(const llvm::Twine &Path) override;
  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>>
  openFileForRead(const llvm::Twine &Path) override;

private:
  const Overlay &Texts;
  Respellings Respelled;
  llvm::StringMap<uint64_t> Hashes;
  std::string Refusal;
};

} // namespace cudalint

#endif
