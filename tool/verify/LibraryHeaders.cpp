#include "tool/verify/LibraryHeaders.h"
#include "tool/load/text/SourceScan.h"
#include "tool/parse/dialect/EmbeddedHeaders.h"
#include "tool/support/Paths.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace cudalint {

static bool comesWithCompiler(const std::string &Directory) {
  static constexpr StringLiteral Marks[] = {
      "cuda_runtime_api.h", "../cuda_runtime_api.h", "stdio.h",
      "sys/types.h",        "bits/c++config.h",      "cstdio"};
  return any_of(Marks, [&](StringRef Name) {
    return sys::fs::exists(joinPath(Directory, Name));
  });
}

std::vector<std::string> portableIncludeDirs(const Unit &Input) {
  std::vector<std::string> Directories = Input.Flags.QuoteIncludeDirs;
  append_range(Directories, Input.Flags.IncludeDirs);
  copy_if(Input.Flags.SystemIncludeDirs, std::back_inserter(Directories),
          std::not_fn(comesWithCompiler));
  append_range(Directories, Input.GuessedIncludeDirs);
  return Directories;
}

/// Links stay unresolved, as the copy has to lie where its name says.
static std::optional<std::string> resolve(const Include &Line, StringRef From,
                                          std::vector<std::string> Search) {
  if (!Line.Angled)
    Search.insert(Search.begin(), sys::path::parent_path(From).str());
  for (const std::string &Directory : Search) {
    SmallString<128> Path(joinPath(Directory, Line.Name));
    sys::path::remove_dots(Path, /*remove_dot_dot=*/true);
    if (sys::fs::is_regular_file(Path))
      return Path.str().str();
  }
  return std::nullopt;
}

std::set<std::string> libraryHeadersOf(const Unit &Input,
                                       const std::set<std::string> &Files) {
  std::set<std::string> Headers;
  if (all_of(Input.Flags.SystemIncludeDirs, comesWithCompiler))
    return Headers;
  const std::vector<std::string> Search = portableIncludeDirs(Input);
  SmallVector<std::string> Pending(Files.begin(), Files.end());
  while (!Pending.empty()) {
    const std::string From = Pending.pop_back_val();
    for (const Include &Line : scanFile(From).Includes)
      if (const auto Found = resolve(Line, From, Search);
          Found && !Files.contains(canonicalPath(*Found)) &&
          Headers.insert(*Found).second)
        Pending.push_back(*Found);
  }
  return Headers;
}

std::map<std::string, std::string>
standInsOf(const Unit &Input, const std::set<std::string> &Files) {
  std::map<std::string, std::string> Texts;
  if (!is_contained(Input.GuessedIncludeDirs, StandInDir))
    return Texts;
  std::vector<Include> Pending;
  for (const std::string &File : Files)
    append_range(Pending, scanFile(File).Includes);
  while (!Pending.empty()) {
    const std::string Name = std::move(Pending.back().Name);
    Pending.pop_back();
    std::optional<std::string> Text = standInFor(Name);
    for (const EmbeddedHeader &Header : embeddedHeaders())
      if (Header.Name == Name && Header.Name.starts_with("cudalint_"))
        Text = Header.Text;
    if (Text && Texts.emplace(joinPath(StandInDir, Name), *Text).second)
      append_range(Pending, scanSource(*Text).Includes);
  }
  return Texts;
}

} // namespace cudalint
