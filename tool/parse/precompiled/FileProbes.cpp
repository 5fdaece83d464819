// A probe is a line of text that ends in a null:
//
//   question | answer, in hexadecimal | space | path

#include "tool/parse/precompiled/FileProbes.h"
#include "tool/parse/dialect/EmbeddedHeaders.h"
#include "tool/support/InputFile.h"
#include "tool/support/Paths.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace cudalint {
namespace {

enum Question : char {
  Type = 'T',
  Contents = 'C',
  /// A file that could not be read. Nothing is built on that.
  Unreadable = 'U',
};

std::string probe(Question Asked, uint64_t Answer, StringRef Path) {
  return (Twine(char(Asked)) + Twine::utohexstr(Answer) + " " + Path).str();
}

std::string typeProbe(StringRef Path, const ErrorOr<vfs::Status> &Status) {
  return probe(Type, Status ? uint64_t(Status->getType()) + 1 : 0, Path);
}

/// Results name the file that a link leads to, so that is part of the answer.
std::string contentsProbe(StringRef Path, StringRef Canonical, uint64_t Hash) {
  return probe(Contents, Hash ^ hashContents(Canonical), Path);
}

bool stands(StringRef Probe) {
  StringRef Path = Probe.split(' ').second;
  ErrorOr<vfs::Status> Status = vfs::getRealFileSystem()->status(Path);
  if (Probe.front() == Type)
    return Probe == typeProbe(Path, Status);
  if (Probe.front() != Contents || !Status || !Status->isRegularFile())
    return false;
  std::optional<std::string> Text = expectedToOptional(readBytes(Path));
  return Text &&
         Probe == contentsProbe(Path, canonicalPath(Path), hashContents(*Text));
}

class Recorder : public vfs::ProxyFileSystem {
public:
  Recorder(IntrusiveRefCntPtr<SourceFileSystem> Files, StringSet<> &Probes)
      : ProxyFileSystem(Files), Files(*Files), Probes(Probes) {}

  ErrorOr<vfs::Status> status(const Twine &Path) override {
    std::string Name = Path.str();
    ErrorOr<vfs::Status> Status = Files.status(Name);
    if (!isUnder(Name, EmbeddedIncludeDir))
      Probes.insert(typeProbe(Name, Status));
    return Status;
  }

  bool exists(const Twine &Path) override { return bool(status(Path)); }

  ErrorOr<std::unique_ptr<vfs::File>>
  openFileForRead(const Twine &Path) override {
    std::string Name = Path.str();
    auto File = Files.openFileForRead(Name);
    if (isUnder(Name, EmbeddedIncludeDir))
      return File;
    if (File) {
      std::string Canonical = canonicalPath(Name);
      Probes.insert(contentsProbe(Name, Canonical, Files.hashOf(Canonical)));
    } else if (auto Status = status(Name); Status && Status->isRegularFile()) {
      Probes.insert(probe(Unreadable, 0, Name));
    }
    return File;
  }

private:
  SourceFileSystem &Files;
  StringSet<> &Probes;
};

SmallVector<StringRef> probesIn(StringRef Serialised) {
  SmallVector<StringRef> Probes;
  Serialised.split(Probes, '\0', /*MaxSplit=*/-1, /*KeepEmpty=*/false);
  return Probes;
}

} // namespace

IntrusiveRefCntPtr<vfs::FileSystem>
FileProbes::watch(IntrusiveRefCntPtr<SourceFileSystem> Files) {
  return makeIntrusiveRefCnt<Recorder>(std::move(Files), Probes);
}

void FileProbes::merge(StringRef Serialised) {
  Probes.insert_range(probesIn(Serialised));
}

std::string FileProbes::serialise() const {
  std::string Text;
  for (StringRef Probe : Probes.keys())
    Text.append(Probe).push_back('\0');
  return Text;
}

bool ProbeChecker::allStand(StringRef Serialised) {
  return all_of(probesIn(Serialised), [&](StringRef Probe) {
    auto [Known, IsNew] = Standing.try_emplace(Probe);
    if (IsNew)
      Known->second = stands(Probe);
    return Known->second;
  });
}

} // namespace cudalint
