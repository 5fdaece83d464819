#include "tool/load/IncludeGraph.h"
#include "tool/load/StandIns.h"
#include "tool/support/InputFile.h"
#include "tool/support/Paths.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using sys::path::filename;
using sys::path::parent_path;

namespace cudalint {

/// Whether `Dir` is a folder such as `include` or `common/inc` in one of the
/// file's ancestors.
static bool isSharedWith(StringRef Dir, StringRef File) {
  for (; !isUnder(File, Dir); Dir = parent_path(Dir))
    if (!is_contained({"common", "inc", "include"}, filename(Dir).lower()))
      return false;
  return true;
}

/// Whether a copy of a library in the tree is no better than its stand-in: an
/// environment's PyTorch is slow, and Kokkos's sources lack their settings.
static bool givesWay(StringRef Dir, StringRef Header) {
  return !isTorchHeader(Header) || isInstalledTorch(Dir);
}

/// The nearest of the sorted files that is wanted, or an empty name. The search
/// widens a folder at a time, so files far away cost nothing.
static StringRef nearestOf(ArrayRef<StringRef> Files, StringRef Origin,
                           function_ref<bool(StringRef)> IsWanted) {
  StringRef Nearest;
  for (StringRef Dir = parent_path(Origin); !Dir.empty() && Nearest.empty();
       Dir = parent_path(Dir))
    for (const auto *It = lower_bound(Files, joinPath(Dir, ""));
         It != Files.end() && isUnder(*It, Dir); ++It)
      if (IsWanted(*It) && (Nearest.empty() || isNearer(*It, Nearest, Origin)))
        Nearest = *It;
  return Nearest;
}

bool IncludeGraph::holdsProgram(StringRef Dir, StringRef Root) {
  ArrayRef<std::string> Files = Tree.projectFiles(Root);
  for (auto It = lower_bound(Files, joinPath(Dir, ""));
       It != Files.end() && isUnder(*It, Dir); ++It)
    if (parent_path(*It) == Dir && kindOf(*It) != FileKind::Other &&
        scan(*It).DefinesMain)
      return true;
  return false;
}

const SourceScan &IncludeGraph::scan(StringRef File) {
  auto [It, IsNew] = Scans.try_emplace(File);
  if (IsNew)
    It->second = scanFile(File);
  return It->second;
}

const std::optional<std::string> &IncludeGraph::fileIn(StringRef Directory,
                                                       StringRef Name) {
  std::string Path =
      sys::path::is_absolute(Name) ? Name.str() : joinPath(Directory, Name);
  auto [It, IsNew] = Lookups.try_emplace(Path);
  if (IsNew && sys::fs::is_regular_file(Path))
    It->second = canonicalPath(Path);
  return It->second;
}

ArrayRef<StringRef> IncludeGraph::filesNamed(StringRef Name, StringRef Root) {
  auto [Index, IsNew] = FilesNamed.try_emplace(Root);
  if (IsNew)
    for (StringRef File : Tree.projectFiles(Root))
      Index->second[headerKey(File)].push_back(File);
  return Index->second[headerKey(Name)];
}

std::optional<std::string> IncludeGraph::respell(const Include &Line,
                                                 StringRef From,
                                                 const CompileFlags &Flags) {
  std::vector<std::string> Dirs;
  if (!Line.Angled) {
    Dirs.push_back(parent_path(From).str());
    append_range(Dirs, Flags.QuoteIncludeDirs);
  }
  append_range(Dirs,
               concat<const std::string>(Flags.IncludeDirs,
                                         Flags.SystemIncludeDirs, SystemDirs));
  // A wrapper such as `Mpi.h` does not mean itself by `mpi.h`.
  for (const std::string &Dir : Dirs)
    if (std::optional<std::string> Right = Spelling.find(Dir, Line.Name);
        Right && fileIn(Dir, *Right) && fileIn(Dir, *Right) != From)
      return Right;
  return std::nullopt;
}

std::optional<std::string>
IncludeGraph::guessDir(StringRef Name, StringRef From, StringRef Main) {
  std::string Root = Tree.projectRoot(Main);
  // `../x.h` resolves from any subfolder; try those that lead to the includer.
  if (Name.starts_with(".")) {
    for (StringRef Origin : {From, Main})
      for (StringRef Dir = parent_path(Origin);
           !Dir.empty() && isUnder(Dir, Root); Dir = parent_path(Dir))
        if (fileIn(Dir, Name))
          return Dir.str();
    return std::nullopt;
  }

  std::string Suffix = ("/" + Name).str();
  const ArrayRef<StringRef> Named = filesNamed(Name, Root);
  const auto Matches = [&](StringRef File) { return File.ends_with(Suffix); };
  const auto IsShared = [&](StringRef File) {
    return Matches(File) && isSharedWith(File.drop_back(Suffix.size()), Main);
  };
  StringRef Nearest = nearestOf(Named, Main, Matches);
  if (Nearest.empty())
    return std::nullopt;

  // A neighbouring program's own copy gives way to one meant for all.
  if (!IsShared(Nearest) && !isUnder(Main, parent_path(Nearest)) &&
      holdsProgram(parent_path(Nearest), Root))
    if (const StringRef Shared = nearestOf(Named, Main, IsShared);
        !Shared.empty())
      Nearest = Shared;
  return Nearest.drop_back(Suffix.size()).str();
}

std::optional<std::string> IncludeGraph::guessSpelling(const Include &Line,
                                                       StringRef From,
                                                       StringRef Main) {
  std::string Slashed = withForwardSlashes(Line.Name);
  if (Slashed != Line.Name)
    return Slashed;
  // `<mpi.h>` is more likely a library that is missing than the tree's `Mpi.h`.
  if (Line.Angled && !StringRef(Line.Name).contains('/'))
    return std::nullopt;
  std::optional<StringRef> Nearest;
  for (StringRef File : filesNamed(Line.Name, Tree.projectRoot(Main)))
    if (File != From && File.ends_with_insensitive("/" + Line.Name) &&
        (!Nearest || isNearer(File, *Nearest, Main)))
      Nearest = File;
  if (!Nearest || Nearest->ends_with(Line.Name))
    return std::nullopt;
  return Nearest->take_back(Line.Name.size()).str();
}

std::optional<std::string> IncludeGraph::resolve(const Include &Line,
                                                 StringRef From, StringRef Main,
                                                 const CompileFlags &Flags,
                                                 IncludeClosure &Closure) {
  auto Search = [&](ArrayRef<std::string> Dirs) -> std::optional<std::string> {
    for (const std::string &Dir : Dirs)
      if (const std::optional<std::string> &File = fileIn(Dir, Line.Name))
        return File;
    return std::nullopt;
  };
  if (!Line.Angled) {
    if (const auto &File = fileIn(parent_path(From), Line.Name))
      return File;
    if (auto File = Search(Flags.QuoteIncludeDirs))
      return File;
  }
  if (auto File = Search(Flags.IncludeDirs))
    return File;
  const auto Retry = [&](const std::string &Right) {
    auto File = resolve({Right, Line.Angled}, From, Main, Flags, Closure);
    auto &Names = Closure.Respelled[From.str()];
    Names[Line.Name] = Names.contains(Right) ? Names[Right] : Right;
    return File;
  };
  if (!Search(Flags.SystemIncludeDirs) && !Search(SystemDirs)) {
    if (auto Right = respell(Line, From, Flags); Right && *Right != Line.Name)
      return Retry(*Right);
    const bool StandsIn =
        standInFor(Line.Name) && !(RealTorch && isTorchHeader(Line.Name));
    if (std::optional<std::string> Dir = guessDir(Line.Name, From, Main);
        Dir && !(StandsIn && givesWay(*Dir, Line.Name))) {
      if (!is_contained(Closure.GuessedDirs, *Dir))
        Closure.GuessedDirs.push_back(*Dir);
      return fileIn(*Dir, Line.Name);
    }
    if (StandsIn)
      Closure.UsesStandIns = true;
    else if (auto Right = guessSpelling(Line, From, Main))
      return Retry(*Right);
  }
  Closure.HasCudaHeader |= Line.namesCudaHeader();
  return std::nullopt;
}

bool IncludeGraph::isMissing(const Include &Line, StringRef From,
                             StringRef Main, const CompileFlags &Flags) {
  IncludeClosure Unused;
  return none_of(concat<const std::string>(Flags.SystemIncludeDirs, SystemDirs),
                 [&](StringRef Dir) {
                   return fileIn(Dir, Line.Name).has_value();
                 }) &&
         !resolve(Line, From, Main, Flags, Unused) && !Unused.UsesStandIns;
}

IncludeClosure IncludeGraph::follow(const std::string &File,
                                    const CompileFlags &Flags,
                                    ArrayRef<std::string> Computed) {
  IncludeClosure Closure{.Files = {File}};
  std::vector<std::string> Pending = {File};
  auto Visit = [&](const Include &Line, StringRef From) {
    if (auto Found = resolve(Line, From, File, Flags, Closure))
      if (Closure.Files.insert(*Found).second)
        Pending.push_back(*Found);
  };
  for (const std::string &Name :
       concat<const std::string>(Flags.ForcedIncludes, Computed))
    Visit({Name, /*Angled=*/!sys::path::is_absolute(Name)}, File);
  while (!Pending.empty()) {
    std::string From = std::move(Pending.back());
    Pending.pop_back();
    for (const Include &Line : scan(From).Includes)
      Visit(Line, From);
  }
  sort(Closure.GuessedDirs, [&](StringRef A, StringRef B) {
    return isNearer(joinPath(A, ""), joinPath(B, ""), File);
  });
  if (Closure.UsesStandIns)
    Closure.GuessedDirs.push_back(StandInDir.str());
  return Closure;
}

const SourceScan &IncludeGraph::scan(StringRef File,
                                     const KernelMacros &Known) {
  if (Known.empty())
    return scan(File);
  auto [It, IsNew] = MacroScans[Known].try_emplace(File);
  if (IsNew)
    if (auto Text = expectedToOptional(readText(File));
        Text && mayUse(*Text, Known))
      It->second = scanSource(*Text, Known);
  return It->second ? *It->second : scan(File);
}

KernelMacros IncludeGraph::kernelMacrosOf(const std::set<std::string> &Files,
                                          const CompileFlags &Flags) {
  KernelMacros Macros = kernelMacrosIn(Flags.Macros);
  // A macro may use one of another file.
  for (KernelMacros Known;; Known = Macros) {
    for (const std::string &File : Files)
      Macros.insert(scan(File, Known).Macros.begin(),
                    scan(File, Known).Macros.end());
    if (Macros == Known)
      return Macros;
  }
}

bool IncludeGraph::hasNamesake(const std::string &File, StringRef Kernel,
                               StringRef Home) {
  return any_of(follow(File, {}).Files, [&](const std::string &Read) {
    return Read != Home &&
           any_of(scan(Read).Kernels,
                  [&](const WrittenKernel &K) { return K.Name == Kernel; });
  });
}

std::vector<std::string> IncludeGraph::includersOf(const std::string &File) {
  std::string Root = Tree.projectRoot(File);
  auto [Index, IsNew] = FilesIncluding.try_emplace(Root);
  if (IsNew)
    Index->second = indexIncludedNames(Root, Tree.projectFiles(Root), CacheDir);

  // All headers of one name are settled at once.
  const std::string Key = headerKey(File);
  auto [OfName, IsNewName] = Includers.try_emplace(joinPath(Root, Key));
  if (IsNewName)
    for (StringRef Source : Index->second[Key]) {
      std::set<std::string> Included;
      IncludeClosure Unused;
      for (const Include &Line : scan(Source).Includes)
        if (headerKey(Line.Name) == Key)
          if (auto Found = resolve(Line, Source, Source, {}, Unused);
              Found && *Found != Source)
            Included.insert(*Found);
      for (const std::string &Header : Included)
        OfName->second[Header].push_back(canonicalPath(Source));
    }
  return OfName->second.lookup(File);
}

} // namespace cudalint
