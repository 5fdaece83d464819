#include "tool/fix/SharedHelpers.h"
#include "checks/access/Rewrites.h"
#include "tool/support/InputFile.h"
#include "tool/support/Paths.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <filesystem>

using namespace llvm;

namespace cudalint {

/// From `#ifndef` to `#endif`. Empty if the text has no such helper.
static StringRef helperIn(StringRef Text, StringRef Guard) {
  constexpr StringRef Last = "#endif";
  Text = Text.substr(Text.find(("#ifndef " + Guard).str()));
  return Text.contains(Last) ? Text.take_front(Text.find(Last) + Last.size())
                             : "";
}

/// Files indent a helper in their own ways.
static std::string wordsOf(StringRef Helper) {
  SmallVector<StringRef> Words;
  SplitString(Helper, Words);
  return join(Words, " ");
}

static std::string findHeader(StringRef Name, StringRef Words,
                              ArrayRef<std::string> ProjectFiles) {
  for (const std::string &File : ProjectFiles)
    if (sys::path::filename(File) == Name &&
        wordsOf(expectedToOptional(readSource(File)).value_or("")) == Words)
      return canonicalPath(File);
  return "";
}

static StringRef commonFolder(ArrayRef<std::string> Files) {
  StringRef Folder = sys::path::parent_path(Files.front());
  for (const std::string &File : Files)
    while (!isUnder(File, Folder))
      Folder = sys::path::parent_path(Folder);
  return Folder;
}

/// `Users` all have one form of the helper in `Texts`.
static void moveToHeader(StringRef Guard, StringRef Root,
                         ArrayRef<std::string> Users, SourceTree &Tree,
                         Overlay &Texts) {
  const std::string Name = Guard.lower() + ".cuh";
  const std::string Helper = helperIn(Texts[Users.front()], Guard).str();
  std::string Header =
      findHeader(Name, wordsOf(Helper), Tree.projectFiles(Root));
  if (Header.empty()) {
    Header = joinPath(commonFolder(Users), Name);
    if (Users.size() == 1 || Texts.contains(Header) ||
        sys::fs::exists(Header) || sys::fs::is_symlink_file(Header) ||
        !Tree.whyNotEditable(Header).empty())
      return;
    Texts[Header] = Helper + StringRef(Helper).detectEOL().str();
  }
  for (const std::string &File : Users) {
    const std::string Path = std::filesystem::path(Header).lexically_relative(
        std::filesystem::path(File).parent_path());
    std::string &Text = Texts[File];
    const StringRef Own = helperIn(Text, Guard);
    Text.replace(Own.data() - Text.data(), Own.size(),
                 "#include \"" + Path + "\"");
  }
}

Overlay shareHelpers(const Overlay &Before, const Overlay &After,
                     SourceTree &Tree) {
  Overlay Texts = After;
  for (const StringRef Guard : helperGuards()) {
    // By project, and by form, since macros may have taken some of its names.
    std::map<std::pair<std::string, std::string>, std::vector<std::string>>
        Users;
    for (const auto &[File, Old] : Before)
      if (const StringRef Helper = helperIn(After.at(File), Guard);
          !Helper.empty() && !StringRef(Old).contains(Guard))
        Users[{Tree.projectRoot(File), wordsOf(Helper)}].push_back(File);
    for (const auto &[Key, Files] : Users)
      moveToHeader(Guard, Key.first, Files, Tree, Texts);
  }
  std::erase_if(Texts, [&](const auto &Entry) {
    return After.contains(Entry.first) && After.at(Entry.first) == Entry.second;
  });
  return Texts;
}

} // namespace cudalint
