#include "tool/load/CompileDatabase.h"
#include "tool/load/InputFile.h"
#include "tool/load/Paths.h"
#include "tool/load/SourceTree.h"
#include "clang/Tooling/JSONCompilationDatabase.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <set>

using namespace llvm;
using namespace clang::tooling;

namespace cudalint {

Expected<CompileDatabase> CompileDatabase::load(StringRef Path) {
  auto Broken = [&](const Twine &Why) {
    return createStringError("cannot read the compile database '" +
                             displayPath(Path) + "': " + Why);
  };
  Expected<std::string> Text = readText(Path);
  if (!Text)
    return Broken(toString(Text.takeError()));
  // Clang's reader takes a truncated file for a shorter one.
  if (Error Failure = parseJson(*Text).takeError())
    return Broken(toString(std::move(Failure)));
  std::string Why;
  auto Parsed = JSONCompilationDatabase::loadFromBuffer(
      *Text, Why, JSONCommandLineSyntax::Gnu);
  if (!Parsed)
    return Broken(Why);

  CompileDatabase Result;
  for (CompileCommand &Command : Parsed->getAllCompileCommands()) {
    Command.Directory =
        canonicalPath(Command.Directory, sys::path::parent_path(Path));
    std::string File = canonicalPath(Command.Filename, Command.Directory);
    Result.Commands[File].push_back(std::move(Command));
  }
  return Result;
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

Expected<std::vector<CompileFlags>>
CompileDatabase::flagsOf(const std::string &File) const {
  std::vector<CompileFlags> Result;
  for (const CompileCommand &Command : Commands.at(File)) {
    // The compiler may follow launchers such as `ccache` or `env X=1`.
    auto Programs =
        ArrayRef(Command.CommandLine).take_until([](StringRef Argument) {
          return Argument.starts_with("-");
        });
    bool IsNvcc = any_of(Programs, [](StringRef Program) {
      return sys::path::filename(Program).starts_with("nvcc");
    });
    CompileFlags Flags;
    if (Error Failure = addFlags(Flags, Command.CommandLine, Command.Directory,
                                 CommaLists(IsNvcc)))
      return Failure;
    if (!is_contained(Result, Flags))
      Result.push_back(std::move(Flags));
  }
  return Result;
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
