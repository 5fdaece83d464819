#include "tool/load/buildfiles/BuildFiles.h"
#include "tool/support/InputFile.h"
#include "tool/support/Paths.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <set>

using namespace llvm;

namespace cudalint {

constexpr StringLiteral MainFiles[] = {"GNUmakefile", "Makefile", "makefile",
                                       "CMakeLists.txt", "setup.py"};
/// Where, beside those, the files are kept that a build includes under names
/// that it works out.
constexpr StringLiteral PartFolders[] = {
    "",     "cmake", "cmake/Modules", "cmake/modules", "CMake",
    "make", "mk",    "makefiles",     "config"};
/// CMake's commands and properties that take macros without `-D`.
constexpr StringLiteral DefiningWords[] = {"add_compile_definitions",
                                           "target_compile_definitions",
                                           "compile_definitions"};
constexpr size_t MaxFilesPerFolder = 200;

static bool isNameCharacter(char C) { return isAlnum(C) || C == '_'; }

/// The words of a build file, with each bracket and line end as one. Quotes are
/// dropped, as flags are often written within them.
static std::vector<StringRef> wordsOf(StringRef Text) {
  std::vector<StringRef> Words;
  while (!(Text = Text.ltrim(" \t\r\"',;\\")).empty()) {
    if (Text.front() == '#') {
      Text = Text.substr(Text.find('\n'));
      continue;
    }
    size_t Length = 0;
    // `$(NAME)` is part of its word.
    for (int Depth = 0; Length < Text.size(); ++Length) {
      const char C = Text[Length];
      if (C == '(' && (Depth || Text.take_front(Length).ends_with("$")))
        ++Depth;
      else if (C == ')' && Depth)
        --Depth;
      else if (StringRef(" \t\r\n\"',;\\#()[]").contains(C))
        break;
    }
    Length = std::max<size_t>(Length, 1);
    Words.push_back(Text.take_front(Length));
    Text = Text.drop_front(Length);
  }
  return Words;
}

/// Such as `hip_64bit.mk` or `Makefile.rocm`.
static bool isForHip(StringRef Path) {
  const std::string Name = sys::path::filename(Path).lower();
  SmallVector<StringRef> Words;
  SplitString(Name, Words, "._-");
  return is_contained(Words, "hip") || is_contained(Words, "rocm");
}

namespace {

/// Reads the build files of one folder.
class Reader {
public:
  Reader(StringRef Folder, BuildMacros &Found) : Folder(Folder), Found(Found) {}

  void run() {
    for (const StringRef Name : MainFiles)
      addFile(joinPath(Folder, Name));
    if (Files.empty())
      return;
    for (const StringRef Name : PartFolders)
      addParts(joinPath(Folder, Name));
    for (size_t Next = 0; Next < Files.size(); ++Next)
      read(std::string(Files[Next]));
  }

private:
  void addFile(const std::string &Path) {
    if (!isForHip(Path) && Files.size() < MaxFilesPerFolder &&
        sys::fs::is_regular_file(Path))
      if (std::string File = canonicalPath(Path); !is_contained(Files, File))
        Files.push_back(std::move(File));
  }

  void addParts(const std::string &Directory) {
    std::set<std::string> Parts;
    std::error_code Failure;
    for (sys::fs::directory_iterator Entry(Directory, Failure), End;
         !Failure && Entry != End; Entry.increment(Failure))
      if (const StringRef Name = sys::path::filename(Entry->path());
          Name.ends_with(".mk") || Name.ends_with(".cmake") ||
          Name.starts_with("Makefile."))
        Parts.insert(Entry->path());
    for (const std::string &Part : Parts)
      addFile(Part);
  }

  /// `Definition` is `NAME` or `NAME=VALUE`.
  void define(StringRef Definition, const std::string &File) {
    const auto [Name, Value] = Definition.split('=');
    if (!Name.empty() && all_of(Name, isNameCharacter) &&
        all_of(Value, isNameCharacter) && Value != "0" &&
        !Definition.ends_with("="))
      Found.try_emplace(Name.str(), Name.str(), "-D" + Definition.str(), File);
  }

  void read(const std::string &File) {
    const std::string Text = expectedToOptional(readText(File)).value_or("");
    const std::vector<StringRef> Words = wordsOf(Text);
    const bool HasMacroPairs = StringRef(Text).contains("define_macros");
    bool IsInDefinitions = false;
    for (size_t I = 0; I < Words.size(); ++I) {
      const auto At = [&](size_t Ahead) {
        return I + Ahead < Words.size() ? Words[I + Ahead] : "";
      };
      StringRef Word = Words[I];
      // CMake's `$<condition:NAME>`, and make's `FLAGS+=-DNAME`.
      if (Word.starts_with("$<"))
        Word = Word.rsplit(':').second.rtrim('>');
      Word = Word.substr(Word.contains("=-D") ? Word.find("=-D") + 1 : 0);
      if (Word == "-D" || Word == "--define-macro")
        define(At(1), File);
      else if (Word.consume_front("-D") || IsInDefinitions)
        define(Word, File);
      else if (HasMacroPairs && Word == "(" && At(3) == ")")
        define(At(2) == "None" ? At(1).str() : (At(1) + "=" + At(2)).str(),
               File);
      else if (Word.ltrim("-s") == "include")
        addIncluded(At(1) == "(" ? At(2) : At(1), File);
      IsInDefinitions = (IsInDefinitions && Word != ")") ||
                        is_contained(DefiningWords, Word.lower());
    }
  }

  void addIncluded(StringRef Name, StringRef From) {
    // A variable before the first slash is taken for one of the folders above.
    const bool IsRooted = Name.starts_with("$");
    if (IsRooted)
      Name = Name.split('/').second;
    if (Name.empty())
      return;
    addFile(joinPath(Folder, Name));
    StringRef Base = sys::path::parent_path(From);
    while (IsRooted && !Base.empty() && !sys::fs::exists(joinPath(Base, Name)))
      Base = sys::path::parent_path(Base);
    if (!Base.empty())
      addFile(joinPath(Base, Name));
  }

  StringRef Folder;
  BuildMacros &Found;
  std::vector<std::string> Files;
};

} // namespace

/// A folder such as `/tmp` belongs to no project.
static bool isOpenToAll(StringRef Folder) {
  const ErrorOr<sys::fs::perms> Rights = sys::fs::getPermissions(Folder);
  return !Rights || (*Rights & sys::fs::sticky_bit);
}

const BuildMacros &BuildFiles::macrosFor(StringRef Folder) {
  const auto [Entry, IsNew] = OfFolder.try_emplace(Folder);
  BuildMacros &Found = Entry->second;
  if (!IsNew || Folder.empty() || isOpenToAll(Folder))
    return Found;
  Reader(Folder, Found).run();
  if (!sys::fs::exists(joinPath(Folder, ".git"))) {
    const BuildMacros &Above = macrosFor(sys::path::parent_path(Folder));
    Found.insert(Above.begin(), Above.end());
  }
  return Found;
}

} // namespace cudalint
