#include "tool/parse/dialect/SourceFileSystem.h"
#include "tool/parse/dialect/Chevrons.h"
#include "tool/parse/dialect/EmbeddedHeaders.h"
#include "tool/support/InputFile.h"
#include "tool/support/Paths.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace cudalint {
namespace {

class TextFile : public vfs::File {
public:
  TextFile(const vfs::Status &OnDisk, std::string Text)
      : Status(vfs::Status::copyWithNewSize(OnDisk, Text.size())),
        Text(std::move(Text)) {}

  ErrorOr<vfs::Status> status() override { return Status; }
  std::error_code close() override { return {}; }
  ErrorOr<std::unique_ptr<MemoryBuffer>> getBuffer(const Twine &Name, int64_t,
                                                   bool, bool) override {
    return MemoryBuffer::getMemBufferCopy(Text, Name);
  }

private:
  vfs::Status Status;
  std::string Text;
};

} // namespace

uint64_t hashContents(StringRef Bytes) { return xxh3_64bits(Bytes); }

EmbeddingFileSystem::EmbeddingFileSystem(IntrusiveRefCntPtr<FileSystem> Disk)
    : ProxyFileSystem(std::move(Disk)) {
  for (const EmbeddedHeader &Header : embeddedHeaders())
    addVirtualFile(joinPath(EmbeddedIncludeDir, Header.Name), Header.Text);
}

void EmbeddingFileSystem::addVirtualFile(StringRef Path, StringRef Bytes) {
  // A preamble takes a file without a time for one that is not on the disk.
  Virtual.addFileNoOwn(Path, /*ModificationTime=*/1, {Bytes, Path});
}

vfs::FileSystem &EmbeddingFileSystem::holderOf(const Twine &Path) {
  const std::string Name = Path.str();
  if (!isUnder(Name, EmbeddedIncludeDir))
    return getUnderlyingFS();
  // The libraries have thousands of headers, so each is made when it is asked
  // for. Clang asks for the folder first.
  for (const auto &[Dir, TextOf] :
       {std::pair(StandInDir, &standInFor), std::pair(ModelDir, &modelFor)}) {
    if (!isUnder(Name, Dir) || Virtual.exists(Name))
      continue;
    if (!sys::path::has_extension(Name))
      Virtual.addFile(Name, /*ModificationTime=*/1,
                      MemoryBuffer::getMemBuffer(""), {}, {},
                      sys::fs::file_type::directory_file);
    else if (const auto Text = TextOf(relativeTo(Name, Dir)))
      Virtual.addFile(Name, /*ModificationTime=*/1,
                      MemoryBuffer::getMemBufferCopy(*Text, Name));
  }
  return Virtual;
}

ErrorOr<vfs::Status> EmbeddingFileSystem::status(const Twine &Path) {
  return holderOf(Path).status(Path);
}

ErrorOr<std::unique_ptr<vfs::File>>
EmbeddingFileSystem::openFileForRead(const Twine &Path) {
  return holderOf(Path).openFileForRead(Path);
}

SourceFileSystem::SourceFileSystem(const Overlay &Texts, Respellings Respelled)
    : EmbeddingFileSystem(vfs::getRealFileSystem()), Texts(Texts),
      Respelled(std::move(Respelled)) {}

ErrorOr<vfs::Status> SourceFileSystem::status(const Twine &Path) {
  ErrorOr<vfs::Status> Status = EmbeddingFileSystem::status(Path);
  if (Texts.empty())
    return Status;
  const auto Text = Texts.find(canonicalPath(Path.str()));
  if (Text == Texts.end())
    return Status;
  if (Status)
    return vfs::Status::copyWithNewSize(*Status, Text->second.size());
  return vfs::Status(Path, {0, hashContents(Text->first)}, {}, 0, 0,
                     Text->second.size(), sys::fs::file_type::regular_file,
                     sys::fs::all_read);
}

ErrorOr<std::unique_ptr<vfs::File>>
SourceFileSystem::openFileForRead(const Twine &Path) {
  if (isUnder(Path.str(), EmbeddedIncludeDir))
    return EmbeddingFileSystem::openFileForRead(Path);
  ErrorOr<vfs::Status> Status = status(Path);
  if (!Status)
    return Status.getError();
  // A pipe or a device could block, or never end.
  if (!Status->isRegularFile())
    return std::make_error_code(std::errc::no_such_file_or_directory);

  std::string Canonical = canonicalPath(Path.str());
  if (StringRef(Canonical).ends_with(".pch"))
    return EmbeddingFileSystem::openFileForRead(Path);
  std::string Text;
  if (auto Found = Texts.find(Canonical); Found != Texts.end()) {
    Text = Found->second;
  } else if (Error Failure = readSource(Canonical).moveInto(Text)) {
    std::string Why = toString(std::move(Failure));
    if (Refusal.empty())
      Refusal = "cannot read '" + displayPath(Canonical) + "': " + Why;
  }
  Hashes.try_emplace(Canonical, hashContents(Text));
  if (auto Names = Respelled.find(Canonical); Names != Respelled.end())
    respellIncludes(Text, Names->second);
  if (std::optional<std::string> Repaired = repairChevrons(Text))
    Text = std::move(*Repaired);
  return std::make_unique<TextFile>(*Status, std::move(Text));
}

} // namespace cudalint
