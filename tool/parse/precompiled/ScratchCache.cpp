// The entries lie one after another in a file without a name, each behind a
// header. The header is written last, so a killed writer leaves no entry.

#include "tool/parse/precompiled/ScratchCache.h"
#include "tool/parse/dialect/SourceFileSystem.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MathExtras.h"
#include <sys/mman.h>
#include <unistd.h>

using namespace llvm;

namespace cudalint {
namespace {

struct Header {
  uint64_t KeyHash;
  uint64_t Size;
};

/// Visits each entry with the offset of its bytes. Returns where they end.
uint64_t forEachEntry(int File, function_ref<void(Header, uint64_t)> Visit) {
  uint64_t Offset = 0;
  for (Header H; pread(File, &H, sizeof(H), Offset) == sizeof(H) && H.Size;
       Offset += sizeof(H) + alignTo(H.Size, sizeof(H)))
    Visit(H, Offset + sizeof(H));
  return Offset;
}

} // namespace

ScratchCache::ScratchCache()
    : File(memfd_create("cuda-access-lint", MFD_CLOEXEC)) {}

ScratchCache::~ScratchCache() { close(File); }

std::optional<CacheEntry> ScratchCache::find(StringRef Key) const {
  std::optional<CacheEntry> Found;
  forEachEntry(File, [&](Header H, uint64_t Offset) {
    if (H.KeyHash != hashContents(Key))
      return;
    if (auto Storage =
            MemoryBuffer::getOpenFileSlice(File, "", H.Size, Offset)) {
      StringRef Bytes = (*Storage)->getBuffer();
      Found = {std::move(*Storage), Bytes};
    }
  });
  return Found;
}

void ScratchCache::add(StringRef Key, StringRef Bytes) {
  if (sys::fs::lockFile(File))
    return;
  uint64_t End = forEachEntry(File, [](Header, uint64_t) {});
  Header New{hashContents(Key), Bytes.size()};
  if (ftruncate(File, End) == 0 &&
      pwrite(File, Bytes.data(), Bytes.size(), End + sizeof(New)) ==
          ssize_t(Bytes.size()))
    std::ignore = pwrite(File, &New, sizeof(New), End);
  std::ignore = sys::fs::unlockFile(File);
}

} // namespace cudalint
