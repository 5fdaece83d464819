#include "tool/run/StoredImports.h"
#include "tool/parse/dialect/SourceFileSystem.h"
#include "tool/support/Archive.h"
#include "tool/support/CacheFolder.h"
#include "tool/support/InputFile.h"
#include "toolkit/Version.h"
#include "llvm/ADT/StringSet.h"

using namespace llvm;

namespace cudalint {
namespace {

struct Entry {
  Imports Facts;
  std::vector<UserFile> Read;

  void fields(auto &Visit) { Visit(Facts, Read); }
};

/// The server and the command line are two programs of one version.
std::string pathOf(StringRef CacheDir, StringRef File) {
  return cacheEntryPath(CacheDir, "imports",
                        serialise(StringRef(toolkit::Version), File));
}

} // namespace

void storeImports(StringRef CacheDir, StringRef File, const Imports &Facts,
                  ArrayRef<UserFile> Read) {
  const std::string Path = pathOf(CacheDir, File);
  const std::optional<CacheEntry> Old = readCacheEntry(Path);
  if (!Old && Facts == Imports())
    return;
  Entry New{Facts};
  StringSet<> Seen;
  for (const UserFile &Each : Read)
    if (Seen.insert(Each.Path).second)
      New.Read.push_back(Each);
  if (const std::string Bytes = serialise(std::move(New));
      !Old || Old->Bytes != Bytes)
    writeCacheEntry(Path, Bytes);
}

Imports storedImports(StringRef CacheDir, StringRef File) {
  const std::optional<CacheEntry> Stored =
      readCacheEntry(pathOf(CacheDir, File));
  std::optional<Entry> Found =
      Stored ? deserialise<Entry>(Stored->Bytes) : std::nullopt;
  const auto IsUnchanged = [](const UserFile &Read) {
    const std::optional<std::string> Bytes =
        expectedToOptional(readBytes(Read.Path));
    return Bytes && hashContents(*Bytes) == Read.Hash;
  };
  return Found && all_of(Found->Read, IsUnchanged) ? std::move(Found->Facts)
                                                   : Imports();
}

} // namespace cudalint
