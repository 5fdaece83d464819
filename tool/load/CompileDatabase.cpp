#include "tool/load/CompileDatabase.h"
#include "tool/support/InputFile.h"
#include "tool/support/Paths.h"
#include "clang/Tooling/JSONCompilationDatabase.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include <set>

using namespace llvm;
using namespace clang::tooling;

namespace cudalint {

bool isNvcc(const CompileCommand &Command) {
  return any_of(
      ArrayRef(Command.CommandLine).take_until([](StringRef Argument) {
        return Argument.starts_with("-");
      }),
      [](StringRef Program) {
        return sys::path::filename(Program, sys::path::Style::windows)
            .starts_with_insensitive("nvcc");
      });
}

static bool isFromWindows(const json::Value &Database) {
  const json::Array *Entries = Database.getAsArray();
  return Entries && any_of(*Entries, [](const json::Value &Entry) {
           const json::Object *Members = Entry.getAsObject();
           return Members &&
                  isWindowsPath(Members->getString("directory").value_or(""));
         });
}

/// Finds where the sources and the build folder of a database are now.
static void relocate(Relocation &Paths, ArrayRef<CompileCommand> Commands,
                     StringRef Database, SourceTree &Tree, StringRef Root) {
  std::vector<std::string> Listed;
  for (const CompileCommand &Command : Commands) {
    Listed.push_back(Paths.resolve(Command.Filename, Command.Directory));
    // A copy of a tree may still see the original.
    if (sys::fs::exists(Listed.back()) &&
        (isUnder(canonicalPath(Listed.back()), Root) ||
         !isUnder(Database, Root)))
      return;
  }
  Paths.findSources(Listed, Tree.projectFiles(Root), Root, Database);
  if (Paths.Moves.empty())
    return;
  const auto [From, To] = Paths.Moves.front();
  Tree.Notices.emplace(Database, "it was made at another path; '" +
                                     From.substr(Paths.IsFromWindows) +
                                     "' is taken to be '" + displayPath(To) +
                                     "'");
  StringRef Build = Commands.front().Directory;
  for (const CompileCommand &Command : Commands)
    while (!isUnder(Command.Directory, Build))
      Build = sys::path::parent_path(Build);
  if (Build != "/")
    Paths.Moves.push_back(
        {Build.str(), sys::path::parent_path(Database).str()});
}

Expected<CompileDatabase>
CompileDatabase::load(StringRef Path, SourceTree &Tree, StringRef Root) {
  auto Broken = [&](const Twine &Why) {
    return createStringError("cannot read the compile database '" +
                             displayPath(Path) + "': " + Why);
  };
  Expected<std::string> Text = readText(Path);
  if (!Text)
    return Broken(toString(Text.takeError()));
  // Clang's reader takes a truncated file for a shorter one.
  Expected<json::Value> Json = parseJson(*Text);
  if (!Json)
    return Broken(toString(Json.takeError()));
  CompileDatabase Result;
  Relocation &Paths = *Result.Paths;
  Paths.IsFromWindows = isFromWindows(*Json);
  // It also takes apart a character that is escaped as a surrogate pair.
  if (StringRef(*Text).contains("\\u") && json::isUTF8(*Text))
    *Text = formatv("{0}", *Json);
  std::string Why;
  auto Parsed = JSONCompilationDatabase::loadFromBuffer(
      *Text, Why,
      Paths.IsFromWindows ? JSONCommandLineSyntax::Windows
                          : JSONCommandLineSyntax::Gnu);
  if (!Parsed)
    return Broken(Why);

  std::vector<CompileCommand> All = Parsed->getAllCompileCommands();
  for (CompileCommand &Command : All)
    Command.Directory =
        Paths.resolve(Command.Directory, sys::path::parent_path(Path));
  relocate(Paths, All, Path, Tree, Root);
  for (CompileCommand &Command : All) {
    std::string File = Paths.locate(Command.Filename, Command.Directory);
    Result.Commands[File].push_back(std::move(Command));
  }
  return Result;
}

CommandContext CompileDatabase::context() const {
  return {.IsFromWindows = Paths->IsFromWindows,
          .Locate = std::bind_front(&Relocation::locate, Paths)};
}

/// `Directory`, then its build folders in order of name.
static std::set<std::string> placesIn(StringRef Directory) {
  std::set<std::string> Places = {Directory.str()};
  std::error_code Code;
  for (sys::fs::directory_iterator It(Directory, Code), End; !Code && It != End;
       It.increment(Code)) {
    StringRef Name = sys::path::filename(It->path());
    if (Name.starts_with("build") || Name.starts_with("cmake-build"))
      Places.insert(It->path());
  }
  return Places;
}

std::optional<std::string> CompileDatabase::find(StringRef File,
                                                 StringRef Root) {
  for (StringRef Directory = sys::path::parent_path(File);
       !Directory.empty() && isUnder(Directory, Root);
       Directory = sys::path::parent_path(Directory))
    for (const std::string &Place : placesIn(Directory))
      if (std::string Path = joinPath(Place, "compile_commands.json");
          sys::fs::is_regular_file(Path))
        return Path;
  return std::nullopt;
}

std::optional<std::string>
CompileDatabase::nearestCudaFile(StringRef File) const {
  std::optional<std::string> Nearest;
  for (const std::string &Listed : make_first_range(Commands))
    if (kindOf(Listed) == FileKind::Cuda &&
        (!Nearest || isNearer(Listed, *Nearest, File)))
      Nearest = Listed;
  return Nearest;
}

} // namespace cudalint
