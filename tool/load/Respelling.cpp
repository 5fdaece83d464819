#include "tool/load/Respelling.h"
#include "tool/load/text/SourceScan.h"
#include "tool/support/Paths.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace cudalint {

std::string withForwardSlashes(StringRef Path) {
  return sys::path::convert_to_slash(Path, sys::path::Style::windows);
}

static StringMap<std::string> namesIn(StringRef Directory) {
  StringMap<std::string> Names;
  std::error_code Code;
  for (sys::fs::directory_iterator It(Directory, Code), End; !Code && It != End;
       It.increment(Code)) {
    const StringRef Name = sys::path::filename(It->path());
    std::string &Kept = Names[Name.lower()];
    Kept = std::max(Kept, Name.str());
  }
  return Names;
}

std::optional<std::string> Respeller::find(StringRef Directory,
                                           StringRef Name) {
  const std::string Slashed = withForwardSlashes(Name);
  std::string Place = Directory.str();
  std::vector<std::string> Parts;
  for (const StringRef Part : split(Slashed, '/')) {
    std::string &Right = Parts.emplace_back(Part);
    if (!Part.empty() && Part != "." && Part != "..") {
      auto [Listing, IsNew] = Listings.try_emplace(Place);
      if (IsNew)
        Listing->second = namesIn(Place);
      const auto Found = Listing->second.find(Part.lower());
      if (Found == Listing->second.end())
        return std::nullopt;
      if (!sys::fs::exists(joinPath(Place, Part)))
        Right = Found->second;
    }
    Place = joinPath(Place, Right);
  }
  return join(Parts, "/");
}

void respellIncludes(std::string &Text,
                     const std::map<std::string, std::string> &Names) {
  for (const Include &Line : scanSource(Text).Includes)
    if (const auto Right = Names.find(Line.Name); Right != Names.end())
      Text.replace(Line.Offset, Line.Name.size(), Right->second);
}

} // namespace cudalint
