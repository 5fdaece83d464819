#include "tool/clangd/FileSystems.h"
#include "tool/parse/dialect/Chevrons.h"
#include "tool/parse/dialect/EmbeddedHeaders.h"
#include "tool/support/Paths.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;

namespace cudalint {
namespace {

class EmbeddingFileSystem : public vfs::ProxyFileSystem {
public:
  using ProxyFileSystem::ProxyFileSystem;

  ErrorOr<vfs::Status> status(const Twine &Path) override {
    return holderOf(Path).status(Path);
  }
  bool exists(const Twine &Path) override {
    return holderOf(Path).exists(Path);
  }
  ErrorOr<std::unique_ptr<vfs::File>>
  openFileForRead(const Twine &Path) override {
    return holderOf(Path).openFileForRead(Path);
  }

private:
  FileSystem &holderOf(const Twine &Path) {
    // Threads only read it, and may still do so at exit.
    static FileSystem *const Embedded = [] {
      auto *Files = new vfs::InMemoryFileSystem;
      for (const EmbeddedHeader &Header : embeddedHeaders())
        Files->addFile(joinPath(EmbeddedIncludeDir, Header.Name),
                       /*ModificationTime=*/1,
                       MemoryBuffer::getMemBuffer(Header.Text));
      return Files;
    }();
    return isUnder(Path.str(), EmbeddedIncludeDir) ? *Embedded
                                                   : getUnderlyingFS();
  }
};

class RepairedFile : public vfs::File {
public:
  explicit RepairedFile(std::unique_ptr<File> Written)
      : Written(std::move(Written)) {}

  ErrorOr<vfs::Status> status() override { return Written->status(); }
  ErrorOr<std::string> getName() override { return Written->getName(); }
  std::error_code close() override { return Written->close(); }

  ErrorOr<std::unique_ptr<MemoryBuffer>> getBuffer(const Twine &Name,
                                                   int64_t Size,
                                                   bool NullTerminated,
                                                   bool Volatile) override {
    auto Text = Written->getBuffer(Name, Size, NullTerminated, Volatile);
    if (Text)
      if (auto Repaired = repairChevrons((*Text)->getBuffer()))
        return MemoryBuffer::getMemBufferCopy(*Repaired, Name);
    return Text;
  }

private:
  std::unique_ptr<File> Written;
};

class RepairingFileSystem : public vfs::ProxyFileSystem {
public:
  using ProxyFileSystem::ProxyFileSystem;

  ErrorOr<std::unique_ptr<vfs::File>>
  openFileForRead(const Twine &Path) override {
    auto Opened = ProxyFileSystem::openFileForRead(Path);
    if (!Opened || sys::path::extension(Path.str()) == ".pch")
      return Opened;
    return std::make_unique<RepairedFile>(std::move(*Opened));
  }
};

} // namespace

std::unique_ptr<vfs::FileSystem>
withEmbeddedHeaders(std::unique_ptr<vfs::FileSystem> Disk) {
  return std::make_unique<EmbeddingFileSystem>(std::move(Disk));
}

IntrusiveRefCntPtr<vfs::FileSystem>
withClosedChevrons(IntrusiveRefCntPtr<vfs::FileSystem> Files) {
  return makeIntrusiveRefCnt<RepairingFileSystem>(std::move(Files));
}

FileStamp stampOf(StringRef File) {
  sys::fs::file_status Status;
  if (sys::fs::status(File, Status))
    return {};
  return {Status.getLastModificationTime(), Status.getSize()};
}

} // namespace cudalint
