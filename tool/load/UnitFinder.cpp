#include "tool/load/UnitFinder.h"
#include "tool/load/StandIns.h"
#include "tool/support/Paths.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using clang::tooling::CompileCommand;

namespace cudalint {

Expected<const CompileDatabase *> UnitFinder::databaseFor(StringRef File) {
  auto [Path, IsNew] =
      DatabaseOfDirectory.try_emplace(sys::path::parent_path(File));
  if (IsNew)
    Path->second = NamedDatabase
                       ? NamedDatabase
                       : CompileDatabase::find(File, Tree.projectRoot(File));
  if (!Path->second)
    return nullptr;
  auto Loaded = Databases.find(*Path->second);
  if (Loaded == Databases.end()) {
    Expected<CompileDatabase> New =
        CompileDatabase::load(*Path->second, Tree, Tree.projectRoot(File));
    if (!New)
      return New.takeError();
    Loaded = Databases.emplace(*Path->second, std::move(*New)).first;
  }
  return &Loaded->second;
}

const CompileDatabase *UnitFinder::usableDatabaseFor(StringRef File) {
  return expectedToOptional(databaseFor(File)).value_or(nullptr);
}

void UnitFinder::selectListed(const CompileDatabase &Database) {
  for (const std::string &File : Database.files()) {
    // A database also lists Fortran and assembly.
    const auto IsCuda = [&](const CompileCommand &Command) {
      CompileFlags Flags;
      CommandContext Context = Database.context();
      consumeError(addFlags(Flags, Command.CommandLine, Command.Directory,
                            CommaLists(isNvcc(Command)), &Context));
      return Flags.ForcesCuda || isNvcc(Command);
    };
    if (kindOf(File) != FileKind::Other ||
        any_of(Database.commandsOf(File), IsCuda) || looksLikeCuda(File))
      Tree.selectBuilt(File);
  }
}

void UnitFinder::noteIfUnused(const std::string &Path,
                              const CompileDatabase &Database) {
  bool IsMissed = Tree.selected().empty();
  for (const std::string &File : Tree.selected()) {
    if (Database.lists(File))
      return;
    IsMissed |= kindOf(File) == FileKind::Cuda &&
                usableDatabaseFor(File) == &Database && isMainFile(File);
  }
  // One that merely lies nearby may belong to a build without CUDA.
  IsMissed &= Path == NamedDatabase ||
              any_of(Database.files(), [](const std::string &File) {
                return kindOf(File) == FileKind::Cuda;
              });
  if (IsMissed || none_of(Database.files(), [](const std::string &File) {
        return sys::fs::exists(File);
      }))
    Tree.Notices.emplace(Path, "it matches none of the files to lint, so "
                               "their flags are guessed");
}

Error UnitFinder::loadDatabases(StringRef Path) {
  if (!Path.empty())
    NamedDatabase =
        canonicalPath(sys::fs::is_regular_file(Path)
                          ? Path.str()
                          : joinPath(Path, "compile_commands.json"));
  for (const std::string &Folder : Tree.selectedFolders())
    if (Error Failure = databaseFor(joinPath(Folder, "file")).takeError())
      return Failure;
  for (const std::string &File : Tree.selected())
    if (Error Failure = databaseFor(File).takeError())
      return Failure;
  for (const auto &[Listing, Database] : Databases) {
    selectListed(Database);
    // No search leads out of an ignored folder, such as one of made sources.
    for (const std::string &File : Database.files())
      if (Tree.selected().contains(File) && !usableDatabaseFor(File))
        DatabaseOfDirectory[sys::path::parent_path(File)] = Listing;
  }
  for (const auto &[File, Database] : Databases)
    noteIfUnused(File, Database);
  return Error::success();
}

std::string UnitFinder::describeDatabase(const std::string &File) {
  const CompileDatabase *Database = usableDatabaseFor(File);
  if (!Database)
    return "";
  std::string Path =
      displayPath(*DatabaseOfDirectory[sys::path::parent_path(File)]);
  if (Database->lists(File))
    return Path;
  const auto Like =
      isHostSource(File) ? std::nullopt : Database->nearestCudaFile(File);
  return Path + (Like ? ", by its command for " + displayPath(*Like)
                      : ", which has no command for it");
}

bool UnitFinder::isMainFile(const std::string &File) {
  if (const CompileDatabase *Database = usableDatabaseFor(File);
      Database && Database->lists(File))
    return true;
  if (kindOf(File) != FileKind::Cuda && !isHostSource(File))
    return false;
  return Graph.scan(File).DefinesMain || Graph.includersOf(File).empty();
}

bool UnitFinder::hasCudaCode(const std::string &File) {
  // A file of no known kind is selected only for its CUDA code.
  if (is_contained({FileKind::Cuda, FileKind::CudaHeader, FileKind::Other},
                   kindOf(File)) ||
      Graph.scan(File).IsUnreadable)
    return true;
  if (!isHostSource(File)) {
    if (Graph.scan(File).hasCudaCode())
      return true;
    const Unit Alone = unitsOf(File).front();
    return Graph.scan(File, Graph.kernelMacrosOf(Alone.MayRead, Alone.Flags))
        .hasCudaSyntax();
  }
  // Portable projects include a CUDA header, under some #if, in every file.
  const SourceScan &Own = Graph.scan(File);
  bool ShowsCuda = Own.CallsCuda ||
                   any_of(Own.Includes, std::mem_fn(&Include::namesCudaHeader));
  return any_of(unitsOf(File), [&](const Unit &U) {
    return U.Lang == Language::Cuda ||
           (ShowsCuda && Graph.follow(File, U.Flags).HasCudaHeader);
  });
}

Expected<CompileFlags> UnitFinder::translate(const std::string &File,
                                             const CompileCommand &Command,
                                             CommandContext Context) {
  const ConfiguredFlags Added =
      Configured ? Configured(File) : ConfiguredFlags();
  const std::pair<ArrayRef<std::string>, CommaLists> Parts[] = {
      {Added.Before, CommaLists::No},
      {Command.CommandLine, CommaLists(isNvcc(Command))},
      {Added.After, CommaLists::No}};
  CompileFlags Flags;
  const auto AddVariable = [&](StringRef Name, CommandContext &Into) {
    return isNvcc(Command) ||
                   (Command.CommandLine.empty() && !isHostSource(File))
               ? addFlagsOfVariable(Flags, Name, Into)
               : Error::success();
  };
  if (Error Failure = AddVariable("NVCC_PREPEND_FLAGS", Context))
    return Failure;
  for (const auto &[Arguments, Commas] : Parts)
    if (Error Failure =
            addFlags(Flags, Arguments, Command.Directory, Commas, &Context))
      return Failure;
  const ProjectFile &Project = Tree.Settings.of(File);
  CommandContext Here{.Dropped = std::move(Context.Dropped)};
  if (Error Failure =
          addFlags(Flags, Project.Flags, Project.Folder, CommaLists::No, &Here))
    return Failure;
  if (Error Failure = AddVariable("NVCC_APPEND_FLAGS", Here))
    return Failure;
  if (Error Failure = addFlags(Flags, ExtraFlags, "", CommaLists::No, &Here))
    return Failure;
  for (std::string &Flag : concat<std::string>(Here.Dropped, Here.Operands))
    if (!is_contained(Dropped[File], Flag))
      Dropped[File].push_back(std::move(Flag));
  return Flags;
}

Expected<std::vector<CompileFlags>> UnitFinder::flagsOf(const std::string &File,
                                                        bool &IsCovered) {
  const CompileDatabase *Database = nullptr;
  if (Error Failure = databaseFor(File).moveInto(Database))
    return Failure;
  std::vector<CompileFlags> Ways;
  IsCovered = true;
  if (Database && Database->lists(File)) {
    for (const CompileCommand &Command : Database->commandsOf(File)) {
      Expected<CompileFlags> Flags =
          translate(File, Command, Database->context());
      if (!Flags)
        return Flags.takeError();
      if (!is_contained(Ways, *Flags))
        Ways.push_back(std::move(*Flags));
    }
    return Ways;
  }
  Ways.emplace_back();
  if (Database && !isHostSource(File))
    if (std::optional<std::string> Like = Database->nearestCudaFile(File)) {
      Error Failure = translate(File, Database->commandsOf(*Like).front(),
                                Database->context())
                          .moveInto(Ways.front());
      if (!Failure)
        return Ways;
      Tree.Notices.emplace(*Like, "its flags are dropped for the files that "
                                  "would borrow them: " +
                                      toString(std::move(Failure)));
    }
  IsCovered = false;
  if (Error Failure = translate(File, {}, {}).moveInto(Ways.front()))
    return Failure;
  return Ways;
}

Unit UnitFinder::makeUnit(const std::string &File, CompileFlags Flags) {
  // Builds name the toolkit and PyTorch with -I, but their headers are not the
  // user's code.
  erase_if(Flags.IncludeDirs, [&](const std::string &Dir) {
    bool IsToolkit = sys::fs::exists(joinPath(Dir, "cuda_runtime_api.h")) ||
                     sys::fs::exists(joinPath(Dir, "../cuda_runtime_api.h"));
    bool IsLibrary = IsToolkit || isInstalledTorch(Dir);
    if (IsLibrary)
      Flags.SystemIncludeDirs.push_back(Dir);
    return IsLibrary;
  });
  if (!Graph.RealTorch)
    erase_if(Flags.SystemIncludeDirs, isInstalledTorch);

  IncludeClosure Closure = Graph.follow(File, Flags);
  bool IsCuda = Flags.ForcesCuda || !isHostSource(File);
  bool NeedsCxx20 = false;
  for (const std::string &Read : Closure.Files) {
    IsCuda |= Graph.scan(Read).hasCudaSyntax();
    NeedsCxx20 |= Graph.scan(Read).NeedsCxx20;
  }
  if (!IsCuda) {
    const KernelMacros Macros = Graph.kernelMacrosOf(Closure.Files, Flags);
    IsCuda = any_of(Closure.Files, [&](const std::string &Read) {
      return Graph.scan(Read, Macros).hasCudaSyntax();
    });
  }
  Language Lang = IsCuda                        ? Language::Cuda
                  : kindOf(File) == FileKind::C ? Language::C
                                                : Language::Cxx;
  if (Flags.Standard.empty() && NeedsCxx20 && Lang != Language::C)
    Flags.Standard = "c++20";
  return {.File = File,
          .Lang = Lang,
          .Flags = std::move(Flags),
          .GuessedIncludeDirs = std::move(Closure.GuessedDirs),
          .Respelled = std::move(Closure.Respelled),
          .MayRead = std::move(Closure.Files)};
}

std::vector<Unit> UnitFinder::unitsOf(const std::string &File) {
  bool IsCovered = false;
  Expected<std::vector<CompileFlags>> Ways = flagsOf(File, IsCovered);
  if (!Ways) {
    Unit Broken = makeUnit(File, {});
    Broken.Problem = toString(Ways.takeError());
    return {Broken};
  }
  std::vector<Unit> Units;
  for (CompileFlags &Flags : *Ways)
    Units.push_back(makeUnit(File, std::move(Flags)));
  if (!IsCovered)
    addBuildMacros(Units.front());
  return Units;
}

std::vector<std::string>
UnitFinder::mainFilesIncluding(const std::string &File) {
  std::vector<std::string> Found, Pending = {File};
  std::set<std::string> Seen = {File};
  while (!Pending.empty()) {
    std::string Included = std::move(Pending.back());
    Pending.pop_back();
    for (const std::string &Includer : Graph.includersOf(Included))
      if (Seen.insert(Includer).second)
        (isMainFile(Includer) ? Found : Pending).push_back(Includer);
  }
  sort(Found, [&](StringRef A, StringRef B) {
    if (isHostSource(A) != isHostSource(B))
      return isHostSource(B);
    return isNearer(A, B, File);
  });
  return Found;
}

bool UnitFinder::findMissing(Unit &U, ArrayRef<std::string> Missing) {
  if (Missing.empty())
    return false;
  IncludeClosure Closure = Graph.follow(U.File, U.Flags, Missing);
  size_t Before = U.GuessedIncludeDirs.size();
  for (const std::string &Dir : Closure.GuessedDirs)
    if (!is_contained(U.GuessedIncludeDirs, Dir))
      U.GuessedIncludeDirs.push_back(Dir);
  U.MayRead.merge(Closure.Files);
  const size_t Respelled = U.Respelled.size();
  U.Respelled.merge(Closure.Respelled);
  return U.GuessedIncludeDirs.size() != Before ||
         U.Respelled.size() != Respelled;
}

} // namespace cudalint
