// nvcc passes its arguments through a shell and splits them at commas. So only
// plain words go on its command line; all other text goes into a wrapper that
// includes the unit.

#include "runtime/compile/Nvcc.h"
#include "runtime/base/Process.h"
#include "runtime/base/Text.h"
#include "runtime/compile/Embedded.h"
#include "runtime/compile/Symbols.h"
#include <algorithm>
#include <sstream>

namespace cudalint::verify {
namespace {

constexpr const char *RemovedApis = "runtime/compile/RemovedApis.cuh";
constexpr const char *TextureReferences =
    "runtime/compile/TextureReferences.cuh";

bool isPlain(std::string_view Word) {
  return std::ranges::all_of(Word, [](unsigned char C) {
    return std::isalnum(C) || std::string_view("_./+-=").find(C) != size_t(-1);
  });
}

/// The ways to take a kernel's address, which makes nvcc instantiate it. Each
/// is tried when the one before it fails.
enum class Reference : uint8_t { ByName, AmongOverloads, None };

std::string markerOf(size_t Index) { return text("kernel-{}-by-name", Index); }

std::string wrapperOf(const SourceVariant &V,
                      const std::vector<Reference> &Ways) {
  std::string Text = text("#include \"{}\"\n", RemovedApis);
  if (std::ranges::any_of(*V.Sources, [](const auto &File) {
        return declaresTextures(File.second);
      }))
    Text += text("#include \"{}\"\n", TextureReferences);
  for (const Macro &M : V.Of->Flags.Macros) {
    Text += text("#undef {}\n", M.Name.substr(0, M.Name.find('(')));
    if (M.Body)
      Text += text("#define {} {}\n", M.Name, *M.Body);
  }
  for (const std::string &Path : V.Of->Preincludes)
    Text += text("#include \"sources/{}\"\n", Path);
  Text += text("#include \"sources/{}\"\n", V.Of->Main);
  for (size_t I = 0; I < Ways.size(); ++I) {
    if (Ways[I] == Reference::None)
      continue;
    const Kernel &K = *V.Kernels[I];
    std::string Cast =
        Ways[I] == Reference::ByName
            ? ""
            : text("static_cast<void (*){}>", Signature(K.Symbol).Parameters);
    Text += text("#line 1 \"{}\"\nvoid *cudalint_kernel_{} = (void *){}({});\n",
                 markerOf(I), I, Cast, K.Name);
  }
  return Text;
}

/// Writes our own headers and returns the unit's arguments.
std::vector<std::string> layOut(const SourceVariant &V,
                                const fs::path &Directory) {
  for (const char *Header : {RemovedApis, TextureReferences})
    writeFile(Directory / Header, embeddedFiles().at(Header));

  std::vector<std::string> Arguments = V.Of->Flags.Options;
  // These are repeated here to reach the headers that nvcc itself includes.
  for (const Macro &M : V.Of->Flags.Macros)
    if (std::string Flag =
            M.Body ? text("-D{}={}", M.Name, *M.Body) : text("-U{}", M.Name);
        isPlain(Flag))
      Arguments.push_back(Flag);
  for (const std::string &Path : V.Of->IncludeDirs) {
    std::string Name = fs::path("sources") / Path;
    // An empty directory is no part of a bundle, yet "../a.h" may start there.
    fs::create_directories(Directory / Name);
    if (!isPlain(Name)) {
      std::string Link = text("include-{}", Arguments.size());
      fs::remove(Directory / Link);
      fs::create_directory_symlink(Name, Directory / Link);
      Name = Link;
    }
    Arguments.push_back("-I" + Name);
  }
  return Arguments;
}

/// The first lines that report an error, or else the first lines.
std::string firstErrors(const std::string &Output, std::string_view From = "") {
  constexpr size_t MostLines = 3;
  std::vector<std::string> Errors, Lines;
  std::istringstream In(Output);
  for (std::string Line; std::getline(In, Line);) {
    if (!Line.starts_with(From))
      continue;
    bool IsError =
        Line.find("error") != Line.npos || Line.find("fatal") != Line.npos;
    if (!Line.starts_with(' ') && Line.find("detected in the") == Line.npos)
      (IsError ? Errors : Lines).push_back(Line);
  }
  std::vector<std::string> &Shown = Errors.empty() ? Lines : Errors;
  Shown.resize(std::min(Shown.size(), MostLines));
  return join(Shown, "\n");
}

std::optional<fs::path> findNvcc() {
  std::optional<fs::path> Found = findProgram("nvcc");
  if (Found)
    return Found;
  toolkitSearch().run([&](const fs::path &Top) {
    Found = findProgram(Top / "bin/nvcc");
    return Found.has_value();
  });
  return Found;
}

} // namespace

Nvcc::Nvcc(const std::string &Name, std::string Architecture)
    : Architecture(std::move(Architecture)) {
  if (!this->Architecture.starts_with("sm_") || !isPlain(this->Architecture))
    throw Error("'{}' is not an architecture such as sm_90",
                this->Architecture);
  const std::optional<fs::path> Found =
      Name.empty() ? findNvcc() : findProgram(Name);
  if (!Found)
    throw Error(
        "cannot find '{}'; install the CUDA Toolkit or pass --nvcc=PATH",
        Name.empty() ? "nvcc" : Name);
  Program = *Found;
}

std::string architectureFor(const std::string &Gpu, std::string_view Wanted) {
  if (!std::isdigit(Gpu.back()) || Wanted.size() != Gpu.size() + 1)
    return Gpu;
  // 'a' is for one architecture, and 'f' for the later ones of its family too.
  size_t Minor = Gpu.size() - 1;
  bool Suits = Wanted.starts_with(Gpu.substr(0, Minor)) &&
               (Wanted.back() == 'a'   ? Wanted[Minor] == Gpu[Minor]
                : Wanted.back() == 'f' ? Wanted[Minor] <= Gpu[Minor]
                                       : false);
  return Suits ? Gpu + Wanted.back() : Gpu;
}

Cubin Nvcc::compile(const SourceVariant &V) const {
  if (!V.Of->Flags.Relocatable)
    return build(V, Product::Whole);
  // Without -rdc, nvcc defines the variables that other units would.
  Cubin Linked = build(V, Product::Linked);
  if (Linked.Failure.find("Undefined reference") != std::string::npos)
    if (Cubin Whole = build(V, Product::Whole); !Whole.Image.empty())
      return Whole;
  return Linked;
}

Cubin Nvcc::build(const SourceVariant &V, Product Wanted) const {
  SourceCopies::Loan Folder = Copies.borrow(*V.Sources, V.Overlay);
  const ScratchDirectory &Scratch = *Folder;
  std::string Target =
      "-arch=" + architectureFor(Architecture, V.Of->Flags.Architecture);
  bool Links = Wanted == Product::Linked;
  // Clang takes device lambdas without a flag, so a bundle may have none.
  std::vector<std::string> Command{Program,
                                   Wanted == Product::Ptx ? "-ptx" : "-cubin",
                                   Target,
                                   "-w",
                                   "--extended-lambda",
                                   "unit.cu",
                                   "-o",
                                   Links ? "part.cubin" : "unit.out"};
  if (Wanted != Product::Whole)
    Command.emplace_back("-rdc=true");
  std::ranges::copy(layOut(V, Scratch.path()), std::back_inserter(Command));

  Cubin Result;
  std::vector<Reference> Ways(V.Kernels.size(), Reference::ByName);
  for (bool Retry = true; Retry;) {
    writeFile(Scratch.path() / "unit.cu", wrapperOf(V, Ways));
    ProgramResult Run = runProgram(Command, Scratch.path());
    if (Run.Succeeded && Links)
      Run = runProgram(
          {Program, "-dlink", "-cubin", Target, "part.cubin", "-o", "unit.out"},
          Scratch.path());
    if (Run.Succeeded) {
      Result.Image = readFile(Scratch.path() / "unit.out");
      Result.Failure.clear();
      break;
    }
    Result.Failure = firstErrors(Run.Output);
    if (Result.Failure.empty())
      Result.Failure = "nvcc failed without a message";
    Retry = false;
    // An error in the unit itself stays, however the kernels are named.
    if (!firstErrors(Run.Output, "sources/").empty())
      break;
    for (size_t I = 0; I < Ways.size(); ++I)
      if (std::string Complaint = firstErrors(Run.Output, markerOf(I));
          Ways[I] != Reference::None && !Complaint.empty()) {
        Result.Unnamed.try_emplace(V.Kernels[I], Complaint);
        Ways[I] = Reference(int(Ways[I]) + 1);
        Retry = true;
      }
  }
  return Result;
}

} // namespace cudalint::verify
