#include "tool/load/UnitFinder.h"
#include "tool/load/Paths.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace cudalint {

static bool isHostSource(StringRef File) {
  return kindOf(File) == FileKind::C || kindOf(File) == FileKind::Cxx;
}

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
    Expected<CompileDatabase> New = CompileDatabase::load(*Path->second);
    if (!New)
      return New.takeError();
    Loaded = Databases.emplace(*Path->second, std::move(*New)).first;
  }
  return &Loaded->second;
}

const CompileDatabase *UnitFinder::usableDatabaseFor(StringRef File) {
  return expectedToOptional(databaseFor(File)).value_or(nullptr);
}

Error UnitFinder::loadDatabases(StringRef Path) {
  if (!Path.empty())
    NamedDatabase =
        canonicalPath(sys::fs::is_regular_file(Path)
                          ? Path.str()
                          : joinPath(Path, "compile_commands.json"));
  for (const std::string &File : Tree.selected())
    if (Error Failure = databaseFor(File).takeError())
      return Failure;
  return Error::success();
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
  if (kindOf(File) == FileKind::Cuda || kindOf(File) == FileKind::CudaHeader ||
      Graph.scan(File).IsUnreadable)
    return true;
  if (!isHostSource(File))
    return Graph.scan(File).hasCudaCode();
  // Portable projects include a CUDA header, under some #if, in every file.
  const SourceScan &Own = Graph.scan(File);
  bool ShowsCuda = Own.CallsCuda ||
                   any_of(Own.Includes, std::mem_fn(&Include::namesCudaHeader));
  return any_of(unitsOf(File), [&](const Unit &U) {
    return U.Lang == Language::Cuda ||
           (ShowsCuda && Graph.follow(File, U.Flags).HasCudaHeader);
  });
}

Expected<std::vector<CompileFlags>>
UnitFinder::flagsOf(const std::string &File) {
  Expected<const CompileDatabase *> Database = databaseFor(File);
  if (!Database)
    return Database.takeError();
  std::vector<CompileFlags> Ways(1);
  if (*Database && (*Database)->lists(File)) {
    if (Error Failure = (*Database)->flagsOf(File).moveInto(Ways))
      return Failure;
  } else if (*Database && !isHostSource(File)) {
    if (std::optional<std::string> Like = (*Database)->nearestCudaFile(File))
      if (auto Borrowed = expectedToOptional((*Database)->flagsOf(*Like)))
        Ways = {Borrowed->front()};
  }
  for (CompileFlags &Flags : Ways)
    if (Error Failure = addFlags(Flags, ExtraFlags, "", CommaLists::No))
      return Failure;
  return Ways;
}

Unit UnitFinder::makeUnit(const std::string &File, CompileFlags Flags) {
  // Builds name the toolkit with -I, but its headers are not the user's code.
  erase_if(Flags.IncludeDirs, [&](const std::string &Dir) {
    bool IsToolkit = sys::fs::exists(joinPath(Dir, "cuda_runtime_api.h")) ||
                     sys::fs::exists(joinPath(Dir, "../cuda_runtime_api.h"));
    if (IsToolkit)
      Flags.SystemIncludeDirs.push_back(Dir);
    return IsToolkit;
  });

  IncludeClosure Closure = Graph.follow(File, Flags);
  bool IsCuda = Flags.ForcesCuda || !isHostSource(File);
  bool NeedsCxx20 = false;
  for (const std::string &Read : Closure.Files) {
    IsCuda |= Graph.scan(Read).hasCudaSyntax();
    NeedsCxx20 |= Graph.scan(Read).NeedsCxx20;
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
          .MayRead = std::move(Closure.Files)};
}

std::vector<Unit> UnitFinder::unitsOf(const std::string &File) {
  Expected<std::vector<CompileFlags>> Ways = flagsOf(File);
  if (!Ways) {
    Unit Broken = makeUnit(File, {});
    Broken.Problem = toString(Ways.takeError());
    return {Broken};
  }
  std::vector<Unit> Units;
  for (CompileFlags &Flags : *Ways)
    Units.push_back(makeUnit(File, std::move(Flags)));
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
  return U.GuessedIncludeDirs.size() != Before;
}

} // namespace cudalint
