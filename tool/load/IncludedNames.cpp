// The cache entry holds two fields for each file, each ended by a null: its
// stamp, and the names that it includes, each ended by a slash.

#include "tool/load/IncludedNames.h"
#include "tool/load/FileKind.h"
#include "tool/load/SourceScan.h"
#include "tool/support/CacheFolder.h"
#include "tool/support/InputFile.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringExtras.h"
#include <ctime>
#include <set>
#include <sys/stat.h>

using namespace llvm;

namespace cudalint {

constexpr StringRef FormatVersion = "2";
/// Fewer files are read in no time.
constexpr size_t MinFilesToCache = 1000;
/// The coarsest clock of a file system, within which an edit leaves no trace.
constexpr time_t ClockTick = 2;

static std::string namesIn(StringRef File) {
  std::string Bytes = expectedToOptional(readSource(File)).value_or("");
  std::set<std::string> Names;
  for (StringRef Text = Bytes;
       !(Text = Text.split("include").second).empty();) {
    StringRef Rest = Text.ltrim(" \t");
    if (Rest.consume_front("\"") || Rest.consume_front("<"))
      Names.insert(headerKey(Rest.take_until(
          [](char C) { return is_contained({'"', '>', '\n', '\0'}, C); })));
  }
  std::string List;
  for (StringRef Name : Names)
    List.append(Name).push_back('/');
  return List;
}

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

NameIndex indexIncludedNames(StringRef Root, ArrayRef<std::string> Files,
                             StringRef CacheDir) {
  const std::string Path =
      cacheEntryPath(Files.size() < MinFilesToCache ? "" : CacheDir, "includes",
                     (FormatVersion + Root).str());
  const std::optional<CacheEntry> Stored = readCacheEntry(Path);
  const StringRef Before = Stored ? Stored->Bytes : "";
  DenseMap<StringRef, StringRef> Known;
  for (StringRef Rest = Before, Stamp; !Rest.empty();) {
    std::tie(Stamp, Rest) = Rest.split('\0');
    std::tie(Known[Stamp], Rest) = Rest.split('\0');
  }

  NameIndex Index;
  std::string After;
  for (const std::string &File : Files) {
    if (kindOf(File) == FileKind::Other)
      continue;
    const std::string Stamp = Path.empty() ? "" : stampOf(File);
    const auto Found = Known.find(Stamp);
    const std::string Names =
        Found != Known.end() ? Found->second.str() : namesIn(File);
    for (StringRef Name : split(Names, '/'))
      if (!Name.empty())
        Index[Name].push_back(File);
    if (!Stamp.empty())
      After.append(Stamp + '\0').append(Names + '\0');
  }
  if (After != Before && writeCacheEntry(Path, After))
    pruneCacheDir(CacheDir);
  return Index;
}

} // namespace cudalint
