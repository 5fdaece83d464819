#include "toolkit/Places.h"
#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <sstream>
#include <sys/utsname.h>
#include <unistd.h>

namespace cudalint::toolkit {
namespace {

namespace fs = std::filesystem;

constexpr const char *ToolkitVariables[] = {"CUDA_PATH", "CUDA_HOME",
                                            "CUDA_ROOT", "CUDAToolkit_ROOT"};
constexpr const char *EnvironmentVariables[] = {"VIRTUAL_ENV", "CONDA_PREFIX"};

std::string variable(const char *Name) {
  const char *Value = std::getenv(Name);
  return Value ? Value : "";
}

std::vector<Path> split(const std::string &Text, char Separator) {
  std::vector<Path> Parts;
  std::istringstream In(Text);
  for (std::string Part; std::getline(In, Part, Separator);)
    if (!Part.empty())
      Parts.emplace_back(Part);
  return Parts;
}

void append(std::vector<Path> &List, const std::vector<Path> &More) {
  List.insert(List.end(), More.begin(), More.end());
}

bool isProgram(const Path &File) {
  std::error_code Ignored;
  return fs::is_regular_file(File, Ignored) && access(File.c_str(), X_OK) == 0;
}

/// Empty if there is none.
Path programOnPath(const char *Name) {
  for (const Path &Folder : split(variable("PATH"), ':'))
    if (isProgram(Folder / Name))
      return Folder / Name;
  return {};
}

/// The names of this processor's folder under a toolkit's `targets`.
std::vector<std::string> targetNames() {
  utsname Machine{};
  uname(&Machine);
  if (std::strcmp(Machine.machine, "aarch64") == 0)
    return {"sbsa-linux", "aarch64-linux"};
  return {std::string(Machine.machine) + "-linux"};
}

/// The folders in which NVIDIA's Python packages may lie.
std::vector<Path> nvidiaFolders(const Path &Prefix) {
  std::vector<Path> Folders{Prefix, Prefix / "nvidia"};
  for (const char *Libraries : {"lib", "lib64"})
    for (const Path &Python : newestFirst(Prefix / Libraries, "python3"))
      for (const char *Packages : {"site-packages", "dist-packages"})
        Folders.push_back(Python / Packages / "nvidia");
  return Folders;
}

/// The toolkit of the nvcc that `Command` runs in the end, which a wrapper
/// script or a compiler cache hides.
Path askNvcc(const Search &S, const Path &Command) {
  constexpr std::string_view Label = "#$ _HERE_=";
  for (const Path &Line :
       split(S.OutputOf({Command, "--dryrun", "-E", "-x", "cu", "/dev/null"}),
             '\n'))
    if (Line.native().starts_with(Label))
      return Path(Line.native().substr(Label.size())) / "..";
  return {};
}

/// Where the Python on the path has its packages, which pyenv and its kin hide.
std::vector<Path> askPython(const Search &S) {
  const Path Python = programOnPath("python3");
  if (Python.empty())
    return {};
  std::vector<Path> Folders = split(
      S.OutputOf({Python, "-I", "-c", "import sys; print(sys.prefix)"}), '\n');
  std::erase_if(Folders, [](const Path &Line) { return Line.is_relative(); });
  return Folders;
}

std::vector<Path> usersPrefixes() {
  std::vector<Path> Prefixes;
  for (const char *Name : EnvironmentVariables)
    Prefixes.emplace_back(variable(Name));
  append(Prefixes, split(variable("PYTHONPATH"), ':'));
  return Prefixes;
}

std::vector<Path> systemPrefixes(const Path &Root) {
  std::vector<Path> Prefixes{Root / "usr/local/cuda"};
  append(Prefixes, newestFirst(Root / "usr/local", "cuda-"));
  append(Prefixes, {Root / "opt/cuda", Root / "usr", Root / "usr/local"});
  // Where `pip install --user` installs.
  if (const Path Home = variable("HOME"); !Home.empty())
    Prefixes.push_back(Home / ".local");
  return Prefixes;
}

} // namespace

Path ownPrefix() {
  std::error_code Ignored;
  return fs::read_symlink("/proc/self/exe", Ignored)
      .parent_path()
      .parent_path();
}

std::vector<Path> newestFirst(const Path &Folder, const std::string &Stem) {
  std::vector<Path> Entries;
  std::error_code Failure;
  for (fs::directory_iterator Entry(Folder, Failure), End;
       !Failure && Entry != End; Entry.increment(Failure))
    if (Entry->path().filename().native().starts_with(Stem))
      Entries.push_back(Entry->path());
  std::sort(Entries.begin(), Entries.end(), [](const Path &A, const Path &B) {
    return strverscmp(A.c_str(), B.c_str()) > 0;
  });
  return Entries;
}

std::vector<Path> topsIn(const Path &Prefix) {
  std::vector<Path> Tops{Prefix};
  for (const std::string &Target : targetNames())
    Tops.push_back(Prefix / "targets" / Target);
  for (const Path &Nvidia : nvidiaFolders(Prefix)) {
    // The packages of CUDA 13 share `cu13`; those of CUDA 12 have a folder
    // each.
    append(Tops, newestFirst(Nvidia, "cu1"));
    append(Tops, {Nvidia / "cuda_runtime", Nvidia / "cuda_cupti"});
  }
  std::erase_if(Tops, [](const Path &Top) {
    std::error_code Ignored;
    return !fs::is_directory(Top, Ignored);
  });
  return Tops;
}

bool Search::run(const std::function<bool(const Path &)> &Accept) const {
  const auto Try = [&](const Path &Prefix) {
    return !Prefix.empty() && std::ranges::any_of(topsIn(Prefix), Accept);
  };
  const auto TryAll = [&](const std::vector<Path> &Prefixes) {
    return std::ranges::any_of(Prefixes, Try);
  };

  for (const char *Name : ToolkitVariables)
    if (Try(variable(Name)))
      return true;
  for (const Path &Nvcc : {Path(variable("CUDACXX")), programOnPath("nvcc")}) {
    if (!isProgram(Nvcc))
      continue;
    std::error_code Ignored;
    const Path Real = fs::canonical(Nvcc, Ignored);
    if ((Real.filename() == "nvcc" && Try(Real.parent_path().parent_path())) ||
        Try(askNvcc(*this, Nvcc)))
      return true;
  }
  return TryAll(usersPrefixes()) || TryAll(Guesses) ||
         TryAll(systemPrefixes(SystemRoot)) || TryAll(askPython(*this));
}

} // namespace cudalint::toolkit
