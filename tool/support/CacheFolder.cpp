#include "tool/support/CacheFolder.h"
#include "tool/support/OutputFile.h"
#include "tool/support/Paths.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CachePruning.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace cudalint {

constexpr uint32_t DefaultMegabytes = 500;
constexpr uint64_t MaxEntries = 50'000;
constexpr size_t ChecksumSize = 16;

/// What follows an entry's bytes in its file.
static std::string checksumOf(StringRef Path, StringRef Bytes) {
  return utohexstr(xxh3_64bits(Bytes) ^ xxh3_64bits(sys::path::filename(Path)),
                   /*LowerCase=*/true, ChecksumSize);
}

std::string defaultCacheDir() {
  SmallString<128> Dir;
  if (sys::path::cache_directory(Dir) && sys::path::is_absolute(Dir))
    return joinPath(Dir, "cuda-access-lint");
  // The specification takes an empty or relative XDG_CACHE_HOME for none.
  return sys::path::home_directory(Dir) && sys::path::is_absolute(Dir)
             ? joinPath(Dir, ".cache/cuda-access-lint")
             : "";
}

std::string cacheEntryPath(StringRef CacheDir, StringRef Kind, StringRef Key) {
  if (CacheDir.empty())
    return "";
  XXH128_hash_t Hash = xxh3_128bits(arrayRefFromStringRef(Key));
  // LLVM prunes only files that begin with this prefix.
  return joinPath(CacheDir, ("llvmcache-" + Kind + "-" +
                             utohexstr(Hash.high64, /*LowerCase=*/true, 16) +
                             utohexstr(Hash.low64, /*LowerCase=*/true, 16))
                                .str());
}

std::optional<CacheEntry> readCacheEntry(StringRef Path) {
  if (!sys::fs::is_regular_file(Path))
    return std::nullopt;
  auto Storage = MemoryBuffer::getFile(Path, /*IsText=*/false,
                                       /*RequiresNullTerminator=*/false);
  if (!Storage || (*Storage)->getBufferSize() < ChecksumSize)
    return std::nullopt;
  StringRef Whole = (*Storage)->getBuffer();
  StringRef Bytes = Whole.drop_back(ChecksumSize);
  if (Whole.take_back(ChecksumSize) != checksumOf(Path, Bytes))
    return std::nullopt;
  return CacheEntry{std::move(*Storage), Bytes};
}

bool writeCacheEntry(StringRef Path, StringRef Bytes) {
  return !Path.empty() &&
         !writeAnew(Path, (Bytes + checksumOf(Path, Bytes)).str());
}

void pruneCacheDir(StringRef CacheDir) {
  if (CacheDir.empty() || !sys::fs::can_write(CacheDir))
    return;
  uint32_t Megabytes = 0;
  if (!to_integer(
          sys::Process::GetEnv("CUDA_ACCESS_LINT_CACHE_MB").value_or(""),
          Megabytes, /*Base=*/10))
    Megabytes = DefaultMegabytes;
  CachePruningPolicy Policy;
  Policy.Interval = std::chrono::seconds(0);
  Policy.Expiration = std::chrono::days(30);
  // To LLVM, zero means no limit.
  Policy.MaxSizeBytes = std::max<uint64_t>(Megabytes * 1'000'000ULL, 1);
  Policy.MaxSizeFiles = MaxEntries;
  pruneCache(CacheDir, Policy);
}

} // namespace cudalint
