#include "tool/clangd/FileSystems.h"
#include "tool/parse/dialect/Chevrons.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace cudalint {
namespace {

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
