#include "tool/load/text/FileFacts.h"
#include "tool/load/text/FileKind.h"
#include "tool/support/Archive.h"
#include "tool/support/BuildIdentity.h"
#include "tool/support/CacheFolder.h"
#include "tool/support/InputFile.h"
#include "llvm/ADT/DenseMap.h"
#include <ctime>
#include <sys/stat.h>

using namespace llvm;

namespace cudalint {

/// Fewer files are read in no time.
constexpr size_t MinFilesToCache = 100;
/// The coarsest clock of a file system, within which an edit leaves no trace.
constexpr time_t ClockTick = 2;

namespace {
struct StampedFacts {
  std::string Stamp, Facts;

  bool operator==(const StampedFacts &) const = default;
  void fields(auto &Visit) { Visit(Stamp, Facts); }
};
} // namespace

/// Changes with each edit, as no program can set the time of a file's last
/// change of status. Empty if that time is too recent to tell.
static std::string stampOf(const std::string &File) {
  struct stat Status;
  if (stat(File.c_str(), &Status) != 0 ||
      Status.st_ctime + ClockTick >= std::time(nullptr))
    return "";
  return (Twine(Status.st_dev) + " " + Twine(Status.st_ino) + " " +
          Twine(Status.st_size) + " " + Twine(Status.st_ctim.tv_sec) + " " +
          Twine(Status.st_ctim.tv_nsec))
      .str();
}

void forEachFileFacts(StringRef Kind, StringRef Root,
                      ArrayRef<std::string> Files, StringRef CacheDir,
                      function_ref<std::string(StringRef)> Read,
                      function_ref<void(StringRef, StringRef)> Use) {
  const std::string Path =
      cacheEntryPath(Files.size() < MinFilesToCache ? "" : CacheDir, Kind,
                     serialise(buildIdentity(), Root));
  std::vector<StampedFacts> Before, After;
  if (const std::optional<CacheEntry> Stored = readCacheEntry(Path))
    Before = deserialise<decltype(Before)>(Stored->Bytes).value_or(Before);
  DenseMap<StringRef, StringRef> Known;
  for (const auto &[Stamp, Facts] : Before)
    Known[Stamp] = Facts;

  for (const std::string &File : Files) {
    if (kindOf(File) == FileKind::Other)
      continue;
    std::string Stamp = Path.empty() ? "" : stampOf(File);
    const auto Found = Known.find(Stamp);
    std::string Facts =
        Found != Known.end()
            ? Found->second.str()
            : Read(expectedToOptional(readSource(File)).value_or(""));
    Use(File, Facts);
    if (!Stamp.empty())
      After.push_back({std::move(Stamp), std::move(Facts)});
  }
  if (After != Before && writeCacheEntry(Path, serialise(std::move(After))))
    pruneCacheDir(CacheDir);
}

} // namespace cudalint
