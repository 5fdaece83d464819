#include "tool/load/Toolkit.h"
#include "tool/BuildSettings.h"
#include "tool/load/Paths.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"
#include <optional>
#include <vector>

using namespace llvm;

namespace cudalint {

std::string clangResourceDir() {
  static int Anchor = 0;
  const std::string Carried = canonicalPath(joinPath(
      sys::path::parent_path(sys::fs::getMainExecutable(nullptr, &Anchor)),
      "../lib/cuda-access-lint/clang"));
  return sys::fs::is_directory(Carried) ? Carried : BuiltWithClangResourceDir;
}

/// `Path` is a toolkit's top folder or its include folder.
static std::optional<Toolkit> toolkitAt(StringRef Path) {
  for (StringRef Below : {"include", "."}) {
    std::string Dir = canonicalPath(joinPath(Path, Below));
    auto Header = MemoryBuffer::getFile(joinPath(Dir, "cuda.h"));
    if (!Header || !sys::fs::exists(joinPath(Dir, "crt/host_config.h")))
      continue;
    StringRef Rest =
        (*Header)->getBuffer().split("#define CUDA_VERSION").second.ltrim();
    unsigned Version = 0;
    if (Rest.consumeInteger(10, Version))
      continue;
    Toolkit Kit{Dir, Version, clangResourceDir(), {Dir, joinPath(Dir, "cccl")}};
    erase(Kit.IncludeDirs, "/usr/include");
    return Kit;
  }
  return std::nullopt;
}

static std::vector<std::string> usualPlaces() {
  std::vector<std::string> Places;
  for (StringRef Name : {"CUDA_PATH", "CUDA_HOME"})
    if (auto Value = sys::Process::GetEnv(Name); Value && !Value->empty())
      Places.push_back(*Value);
  if (ErrorOr<std::string> Nvcc = sys::findProgramByName("nvcc"))
    Places.push_back(canonicalPath(joinPath(canonicalPath(*Nvcc), "../..")));
  Places.emplace_back(BuiltWithCudaIncludeDir);
  Places.emplace_back("/usr/local/cuda");
  return Places;
}

Expected<Toolkit> findToolkit(StringRef CudaPath) {
  if (!sys::fs::is_directory(clangResourceDir()))
    return createStringError(Twine("Clang's own headers are missing from '") +
                             clangResourceDir() + "'");
  if (!CudaPath.empty()) {
    if (std::optional<Toolkit> Found = toolkitAt(CudaPath))
      return *Found;
    return createStringError("no CUDA headers in '" + CudaPath +
                             "': it needs cuda.h and crt/host_config.h");
  }
  for (const std::string &Place : usualPlaces())
    if (std::optional<Toolkit> Found = toolkitAt(Place))
      return *Found;
  return createStringError(
      "no CUDA headers found; name a toolkit with --cuda-path");
}

} // namespace cudalint
