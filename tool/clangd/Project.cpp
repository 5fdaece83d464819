#include "tool/clangd/Project.h"
#include "tool/load/UnitFinder.h"
#include "tool/parse/dialect/ClangCommand.h"
#include "tool/support/InputFile.h"

using namespace llvm;
using Clock = std::chrono::system_clock;

namespace cudalint {

/// How long files that are opened or indexed together share one scan.
constexpr std::chrono::seconds ScanLife(10);

struct Project::Loader {
  explicit Loader(std::vector<std::string> SystemDirs)
      : Tree({}), Graph(Tree, std::move(SystemDirs)), Finder(Tree, Graph, {}) {}

  Clock::time_point Started = Clock::now();
  SourceTree Tree;
  IncludeGraph Graph;
  UnitFinder Finder;
};

Project::Project() = default;

Project &Project::get() {
  // Threads may still run at exit.
  static auto *const Only = new Project;
  return *Only;
}

const Project::Glance &Project::glanceAt(const std::string &File) {
  Glance &Known = Glances[File];
  if (FileStamp Now = stampOf(File); Now != Known.Stamp) {
    Known = {.Stamp = Now};
    const SourceScan Scan =
        scanSource(expectedToOptional(readSource(File)).value_or(""));
    Known.HasDeviceCode = Scan.hasCudaSyntax() || Scan.HasDeviceWord;
    Known.NamesCuda =
        Scan.CallsCuda || any_of(Scan.Includes, [](const Include &Line) {
          return Line.namesCudaHeader() ||
                 kindOf(Line.Name) == FileKind::CudaHeader;
        });
  }
  return Known;
}

bool Project::showsCuda(const std::string &File) {
  if (kindOf(File) == FileKind::Cuda || kindOf(File) == FileKind::CudaHeader)
    return true;
  std::lock_guard Guard(Lock);
  const Glance &Seen = glanceAt(File);
  return Seen.HasDeviceCode || Seen.NamesCuda;
}

Expected<Toolkit> Project::toolkit(const std::vector<std::string> &Places) {
  std::lock_guard Guard(Lock);
  if (auto Known = Toolkits.find(Places); Known != Toolkits.end())
    return Known->second;
  for (const std::string &Place : Places)
    if (std::optional<Toolkit> Found = expectedToOptional(findToolkit(Place)))
      return Toolkits[Places] = *Found;
  return findToolkit(Places.front());
}

void Project::findIncluder(EditedUnit &Header, const Answer &Before) {
  Unit &U = Header.Input;
  // The search reads the whole project, so it is not repeated at each save.
  std::vector<std::string> Candidates =
      Before.Given ? std::vector{Before.Given->Includer}
                   : Recent->Finder.mainFilesIncluding(U.File);
  if (Candidates.empty() || kindOf(Candidates.front()) != FileKind::Cuda)
    return;
  Unit Whole = Recent->Finder.makeUnit(Candidates.front(), U.Flags);
  if (!Whole.MayRead.contains(U.File))
    return;
  Header.Includer = Whole.File;
  Whole.File = U.File;
  U = std::move(Whole);
}

Project::Answer Project::load(const Request &Wanted, const Toolkit &Kit,
                              const Answer &Before) {
  const std::string &File = Wanted.File;
  auto [Dirs, IsNew] = SystemDirs.try_emplace(Kit.CudaIncludeDir);
  if (IsNew)
    if (auto Found = expectedToOptional(systemIncludeDirs(Kit)))
      Dirs->second = std::move(*Found);
  if (IsNew || !Recent || Clock::now() > Recent->Started + ScanLife ||
      stampOf(File).first >= Recent->Started)
    Recent = std::make_unique<Loader>(Dirs->second);

  Answer New{.Asked = Wanted};
  EditedUnit Found{.Input = Recent->Finder.makeUnit(File, Wanted.Flags)};
  Unit &U = Found.Input;
  // clangd looks in `build`, but not in `build-release`.
  if (Wanted.HasNoDatabase)
    if (auto Path =
            CompileDatabase::find(File, Recent->Tree.projectRoot(File))) {
      New.Read[*Path] = stampOf(*Path);
      U = std::move(Recent->Finder.unitsOf(File).front());
      Found.FlagsAreNew = true;
    }
  FileKind Kind = kindOf(File);
  bool IsHostSource = Kind == FileKind::C || Kind == FileKind::Cxx;
  bool IsCuda = Kind == FileKind::Cuda || Kind == FileKind::CudaHeader ||
                U.Flags.ForcesCuda;
  // Where the build uses a host compiler, any device code is under an #if.
  if (!IsCuda && !(IsHostSource && Wanted.IsListed && !Wanted.ByNvcc))
    IsCuda = glanceAt(File).HasDeviceCode ||
             (IsHostSource && !Wanted.IsListed && U.Lang == Language::Cuda &&
              glanceAt(File).NamesCuda);
  if (IsCuda && !IsHostSource && !Wanted.IsListed &&
      !Recent->Graph.scan(File).DefinesMain)
    findIncluder(Found, Before);
  for (const std::string &Read : U.MayRead)
    New.Read[Read] = stampOf(Read);
  U.Lang = IsCuda                ? Language::Cuda
           : Kind == FileKind::C ? Language::C
                                 : Language::Cxx;
  Found.UsesCuda =
      IsCuda || (glanceAt(File).NamesCuda &&
                 Recent->Graph.follow(File, U.Flags).HasCudaHeader);
  if (Found.UsesCuda || Wanted.ByNvcc)
    New.Given = std::move(Found);
  return New;
}

std::optional<EditedUnit> Project::unitOf(const Request &Wanted,
                                          const Toolkit &Kit) {
  std::lock_guard Guard(Lock);
  auto [Known, IsNew] = Answers.try_emplace(Wanted.File);
  Answer &Kept = Known->second;
  bool HasChanged = any_of(Kept.Read, [](const auto &Read) {
    return stampOf(Read.first) != Read.second;
  });
  if (HasChanged)
    Recent.reset();
  if (IsNew || HasChanged || Kept.Asked != Wanted)
    Kept = load(Wanted, Kit, Kept);
  return Kept.Given;
}

} // namespace cudalint
