#include "tool/load/Relocation.h"
#include "tool/load/text/SourceScan.h"
#include "tool/support/Paths.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using sys::path::filename;
using sys::path::parent_path;

namespace cudalint {

/// Enough to outvote chance.
constexpr size_t MaxFilesCompared = 1000;

bool isWindowsPath(StringRef Path) {
  return !Path.starts_with("/") &&
         sys::path::is_absolute(Path, sys::path::Style::windows);
}

std::string Relocation::resolve(StringRef Path, StringRef Directory) const {
  SmallString<256> Whole(IsFromWindows ? withForwardSlashes(Path) : Path.str());
  if (isWindowsPath(Whole)) {
    Whole[0] = toLower(Whole[0]);
    Whole.insert(Whole.begin(), '/');
  }
  sys::path::make_absolute(Directory, Whole);
  // Where links may lie on the way, only the disk knows what `..` means.
  sys::path::remove_dots(Whole, /*remove_dot_dot=*/!sys::fs::exists(Whole));
  return std::string(Whole);
}

std::string Relocation::locate(StringRef Path, StringRef Directory) {
  const std::string There = resolve(Path, Directory);
  std::string Missing;
  for (const auto &[From, To] : Moves) {
    if (!isUnder(IsFromWindows ? StringRef(There).lower() : There,
                 IsFromWindows ? StringRef(From).lower() : From))
      continue;
    const std::string Rest = There.substr(StringRef(From).rtrim('/').size());
    const std::string Here =
        To + (IsFromWindows ? Spelling.find(To, Rest).value_or(Rest) : Rest);
    if (sys::fs::exists(Here))
      return canonicalPath(Here);
    if (Missing.empty())
      Missing = Here;
  }
  return canonicalPath(Missing.empty() || sys::fs::exists(There) ? There
                                                                 : Missing);
}

void Relocation::findSources(ArrayRef<std::string> Listed,
                             ArrayRef<std::string> ProjectFiles, StringRef Root,
                             StringRef Database) {
  StringMap<std::vector<StringRef>> Named;
  for (StringRef File : ProjectFiles)
    Named[headerKey(File)].push_back(File);
  // Each pair of files with one name counts for the length of their common end.
  std::map<std::pair<StringRef, StringRef>, size_t> Votes;
  for (StringRef File : Listed.take_front(MaxFilesCompared))
    for (StringRef To : Named[headerKey(File)]) {
      StringRef From = File;
      size_t Shared = 0;
      for (; To != Root && From != "/" &&
             filename(From).equals_insensitive(filename(To));
           ++Shared) {
        From = parent_path(From);
        To = parent_path(To);
      }
      Votes[{From, To}] += Shared;
    }
  // Of copies that fit alike, the database belongs to the one that it lies in.
  const auto Merit = [&](const auto &Vote) {
    const StringRef To = Vote.first.second;
    return std::pair(Vote.second, isUnder(Database, To) ? To.size() : 0);
  };
  const auto Best = max_element(
      Votes, [&](const auto &A, const auto &B) { return Merit(A) < Merit(B); });
  if (Best != Votes.end() && count(map_range(Votes, Merit), Merit(*Best)) == 1)
    Moves.push_back({Best->first.first.str(), Best->first.second.str()});
}

} // namespace cudalint
