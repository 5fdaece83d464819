#include "runtime/capture/Command.h"
#include "runtime/base/Process.h"
#include "runtime/base/Text.h"
#include "runtime/compile/Symbols.h"

namespace cudalint::verify {
namespace {

constexpr const char *LibraryName = "libcuda-access-capture.so";

fs::path findLibrary() {
  fs::path Own = fs::read_symlink("/proc/self/exe").parent_path();
  for (const char *Place : {".", "../lib/cuda-access-lint", "../lib"})
    if (fs::path Path = Own / Place / LibraryName; fs::exists(Path))
      return Path.lexically_normal();
  throw Error("cannot find {} in '{}' or in '../lib/cuda-access-lint' from "
              "there; it is built "
              "where CUPTI's headers are installed",
              LibraryName, Own.string());
}

std::string cuptiFolders() {
  std::vector<std::string> Folders;
  toolkitSearch().run([&](const fs::path &Top) {
    for (const char *Folder : {"lib64", "lib", "extras/CUPTI/lib64"})
      if (!toolkit::newestFirst(Top / Folder, "libcupti.so.").empty())
        Folders.push_back(fs::absolute(Top / Folder));
    return false;
  });
  return join(Folders, ":");
}

/// The finished launches of a staging directory, in order. Removes the others.
std::vector<std::string> takeLaunches(const fs::path &Staging) {
  std::vector<std::string> Launches;
  for (unsigned I = 1; fs::exists(Staging / std::to_string(I)); ++I) {
    fs::path Item = Staging / std::to_string(I) / LaunchFile;
    bool Finished = fs::exists(Item);
    if (Finished)
      Launches.push_back(readFile(Item));
    fs::remove_all(Finished ? Item : Item.parent_path());
  }
  return Launches;
}

KernelTimes takeTimes(const fs::path &File) {
  KernelTimes Times;
  std::istringstream Lines(fs::exists(File) ? readFile(File) : "");
  std::string Symbol;
  for (KernelTime Part; Lines >> Symbol >> Part.Launches >> Part.Nanoseconds;) {
    Times[Symbol].Launches += Part.Launches;
    Times[Symbol].Nanoseconds += Part.Nanoseconds;
  }
  fs::remove(File);
  return Times;
}

} // namespace

Capture captureProgram(const std::vector<std::string> &Command,
                       const fs::path &Output, CaptureRequest Request,
                       const std::function<void(const std::string &)> &Warn) {
  fs::path Target = fs::weakly_canonical(fs::absolute(Output));
  if (!Target.has_filename())
    Target = Target.parent_path();
  if (fs::exists(Target) && !(fs::is_directory(Target) && fs::is_empty(Target)))
    throw Error("'{}' exists; remove it or name another directory",
                Output.string());
  if (!fs::is_directory(Target.parent_path()))
    throw Error("cannot write '{}': there is no directory '{}'",
                Output.string(), Target.parent_path().string());

  setenv("CUDA_INJECTION64_PATH", findLibrary().c_str(), 1);
  // A kernel's module, which names its variables, must load before its launch.
  setenv("CUDA_MODULE_LOADING", "EAGER", 1);
  ScratchDirectory Staging(Target.parent_path());
  Request.Staging = Staging.path();
  if (Request.CuptiPath.empty())
    Request.CuptiFolders = cuptiFolders();
  Request.putInEnvironment();
  if (std::optional<std::string> Failure = runInForeground(Command))
    Warn(text("'{}' {}", Command[0], *Failure));

  fs::path Notes = Staging.path() / NotesFile;
  bool Injected = fs::exists(Notes);
  std::istringstream Lines(Injected ? readFile(Notes) : "");
  for (std::string Line; std::getline(Lines, Line);)
    Warn(Line);
  fs::remove(Notes);

  std::vector<std::string> Launches = takeLaunches(Staging.path());
  if (Launches.empty())
    throw Error("nothing was captured: {}",
                !Injected ? "the program did not start CUDA"
                : Lines.str().empty()
                    ? "no launch matched --kernel and --launch"
                    : "see above");
  writeFile(Staging.path() / "capture.json",
            encodeCapture(Launches, takeTimes(Staging.path() / TimesFile)));
  loadCapture(Staging.path());
  fs::rename(Staging.path(), Target);
  return loadCapture(Target);
}

std::string summarize(const Capture &Recorded) {
  std::string Out;
  for (const CapturedLaunch &L : Recorded.Launches) {
    uint64_t Bytes = 0;
    for (const Allocation &A : L.Allocations)
      Bytes += A.Bytes;
    Out +=
        text("captured launch {} of {}: {} allocation{}, {:.1f} MiB\n",
             L.Ordinal, Signature(L.Symbol).plainName(), L.Allocations.size(),
             L.Allocations.size() == 1 ? "" : "s", Bytes / 0x1p20);
  }
  return printable(Out);
}

} // namespace cudalint::verify
