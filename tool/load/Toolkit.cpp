#include "tool/load/Toolkit.h"
#include "tool/BuildSettings.h"
#include "tool/load/HostHeaders.h"
#include "tool/support/Paths.h"
#include "tool/support/Process.h"
#include "toolkit/Places.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include <optional>

using namespace llvm;

namespace cudalint {

/// Every parse needs these. A Python package may hold only some of them.
constexpr StringRef NeededHeaders[] = {"cuda_runtime.h", "crt/host_config.h"};
/// Stands for CCCL, without which `cuda_fp16.h` and Thrust cannot be read.
constexpr StringRef WantedHeader = "nv/target";

constexpr StringRef HowToGetHeaders =
    "Name a CUDA Toolkit with --cuda-path, or fetch the headers alone:\n"
    "  python3 -m pip install --target ~/.local/share/cuda-access-lint "
    "nvidia-cuda-runtime nvidia-cuda-crt nvidia-cuda-cccl";

std::string clangResourceDir() {
  const std::string Carried = joinPath(ownDataDir(), "clang");
  return sys::fs::is_directory(Carried) ? Carried : BuiltWithClangResourceDir;
}

static std::vector<std::string> includeDirsAround(const std::string &Main) {
  std::vector<std::string> Dirs{Main, joinPath(Main, "cccl")};
  const toolkit::Path Package = toolkit::Path(Main).parent_path();
  if (Package.filename() == "cuda_runtime")
    for (const toolkit::Path &Other :
         toolkit::newestFirst(Package.parent_path(), ""))
      if (Other != Package && !Other.filename().native().starts_with("cu1"))
        Dirs.push_back(Other / "include");
  erase_if(Dirs, [](StringRef Dir) { return !sys::fs::is_directory(Dir); });
  return Dirs;
}

/// `Top` is a toolkit's top folder or its include folder.
static std::optional<Toolkit> headersAt(const toolkit::Path &Top) {
  for (const toolkit::Path &Folder : {Top / "include", Top}) {
    const std::string Dir = canonicalPath(Folder.native());
    const auto Header = MemoryBuffer::getFile(joinPath(Dir, "cuda.h"));
    if (!Header)
      continue;
    StringRef Rest =
        (*Header)->getBuffer().split("#define CUDA_VERSION").second.ltrim();
    if (unsigned Version = 0; !Rest.consumeInteger(10, Version))
      return Toolkit{Dir, Version, clangResourceDir(), includeDirsAround(Dir)};
  }
  return std::nullopt;
}

static bool holds(const Toolkit &Kit, StringRef Header) {
  return any_of(Kit.IncludeDirs, [&](StringRef Dir) {
    return sys::fs::exists(joinPath(Dir, Header));
  });
}

namespace {

/// Picks the first whole set of headers, or else the first that will do.
struct Choice {
  std::optional<Toolkit> Best;
  /// What the first unusable set lacks.
  std::string Lack;

  /// Returns whether the search is over.
  bool consider(const toolkit::Path &Top) {
    std::optional<Toolkit> Kit = headersAt(Top);
    if (!Kit)
      return false;
    for (const StringRef Header : NeededHeaders)
      if (!holds(*Kit, Header)) {
        if (Lack.empty())
          Lack = (": '" + Kit->CudaIncludeDir + "' lacks " + Header).str();
        return false;
      }
    const bool Whole = holds(*Kit, WantedHeader);
    if (Whole || !Best)
      Best = std::move(Kit);
    return Whole;
  }
};

} // namespace

static std::vector<toolkit::Path> guesses() {
  std::vector<toolkit::Path> Prefixes{".venv", "venv"};
  if (SmallString<128> Home; sys::path::home_directory(Home))
    Prefixes.emplace_back(joinPath(Home, ".local/share/cuda-access-lint"));
  append_values(Prefixes, ownDataDir(), toolkit::ownPrefix(),
                BuiltWithCudaIncludeDir);
  return Prefixes;
}

static Expected<Toolkit> findCudaHeaders(StringRef CudaPath) {
  Choice Found;
  const auto Consider = [&](const toolkit::Path &Top) {
    return Found.consider(Top);
  };
  if (CudaPath.empty())
    toolkit::Search{outputOf, guesses()}.run(Consider);
  else
    any_of(toolkit::topsIn(CudaPath.str()), Consider);
  if (Found.Best)
    return *Found.Best;
  if (CudaPath.empty())
    return createStringError("no CUDA headers found" + Found.Lack + ". " +
                             HowToGetHeaders);
  return createStringError("no CUDA headers in '" + CudaPath + "'" +
                           (Found.Lack.empty()
                                ? ": it needs cuda.h and crt/host_config.h"
                                : Found.Lack));
}

Expected<Toolkit> findToolkit(StringRef CudaPath) {
  if (!sys::fs::exists(joinPath(clangResourceDir(), "include/stddef.h")))
    return createStringError("Clang's own headers are missing from '" +
                             clangResourceDir() + "'");
  Expected<Toolkit> Kit = findCudaHeaders(CudaPath);
  if (!Kit)
    return Kit;
  erase(Kit->IncludeDirs, "/usr/include");
  if (Error Failure = findHostHeaders().moveInto(Kit->HostFlags))
    return Failure;
  return Kit;
}

} // namespace cudalint
