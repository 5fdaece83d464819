#include "tool/support/Paths.h"
#include "toolkit/Places.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <algorithm>
#include <tuple>

using namespace llvm;

namespace cudalint {

std::string canonicalPath(StringRef Path, StringRef Base) {
  SmallString<256> Absolute(Path);
  if (!Base.empty())
    sys::path::make_absolute(Base, Absolute);
  SmallString<256> Real;
  if (!sys::fs::real_path(Absolute, Real))
    return std::string(Real);
  if (!sys::fs::make_absolute(Absolute))
    sys::path::remove_dots(Absolute, /*remove_dot_dot=*/true);
  return std::string(Absolute);
}

std::string joinPath(StringRef Directory, StringRef Name) {
  return (Directory.rtrim('/') + "/" + Name).str();
}

bool isUnder(StringRef Path, StringRef Directory) {
  return Path.consume_front(Directory.rtrim('/')) &&
         (Path.empty() || Path.front() == '/');
}

StringRef relativeTo(StringRef Path, StringRef Directory) {
  if (!isUnder(Path, Directory))
    return Path;
  return Path.drop_front(Directory.rtrim('/').size()).ltrim('/');
}

std::string displayPath(StringRef Path) {
  static const std::string WorkingDirectory = canonicalPath(".");
  StringRef Relative = relativeTo(Path, WorkingDirectory);
  return Relative.empty() ? "." : Relative.str();
}

bool isNearer(StringRef A, StringRef B, StringRef Origin) {
  auto Rank = [Origin](StringRef Path) {
    size_t Shared = std::ranges::mismatch(Path, Origin).in1 - Path.begin();
    // Folders to go up, then to go down. Between equals, the one whose name
    // begins more like the origin's wins: `fft-gpu` for `fft-test`.
    return std::tuple(Origin.drop_front(Shared).count('/'),
                      Path.drop_front(Shared).count('/'),
                      Origin.size() - Shared, Path);
  };
  return Rank(A) < Rank(B);
}

std::string ownDataDir() {
  return toolkit::ownPrefix() / "lib/cuda-access-lint";
}

} // namespace cudalint
