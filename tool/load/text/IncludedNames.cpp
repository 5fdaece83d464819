#include "tool/load/text/IncludedNames.h"
#include "tool/load/text/FileFacts.h"
#include "tool/load/text/SourceScan.h"
#include "llvm/ADT/StringExtras.h"
#include <set>

using namespace llvm;

namespace cudalint {

/// With slashes between them.
static std::string namesIn(StringRef Text) {
  std::set<std::string> Names;
  while (!(Text = Text.split("include").second).empty()) {
    StringRef Rest = Text.ltrim(" \t");
    if (Rest.consume_front("\"") || Rest.consume_front("<"))
      Names.insert(headerKey(Rest.take_until(
          [](char C) { return is_contained({'"', '>', '\n', '\0'}, C); })));
  }
  return join(Names, "/");
}

NameIndex indexIncludedNames(StringRef Root, ArrayRef<std::string> Files,
                             StringRef CacheDir) {
  NameIndex Index;
  forEachFileFacts("includes", Root, Files, CacheDir, namesIn,
                   [&](StringRef File, StringRef Names) {
                     for (StringRef Name : split(Names, '/'))
                       if (!Name.empty())
                         Index[Name].push_back(File);
                   });
  return Index;
}

} // namespace cudalint
