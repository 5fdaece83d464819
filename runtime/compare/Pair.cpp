#include "runtime/compare/Pair.h"
#include "runtime/base/Files.h"
#include "runtime/base/Text.h"
#include "runtime/bundle/Flags.h"

namespace cudalint::verify {
namespace {

constexpr const char *MainFile = "compared.cu";

struct NamedKernel {
  std::string File, Name;
};

NamedKernel parseKernel(const std::string &Text, const std::string &Default) {
  // The last colon that is no part of a "::".
  size_t Colon = Text.npos;
  for (size_t I = 0; I < Text.size(); ++I)
    if (Text.compare(I, 2, "::") == 0)
      ++I;
    else if (Text[I] == ':')
      Colon = I;
  NamedKernel K{Colon == Text.npos ? Default : Text.substr(0, Colon),
                Text.substr(Colon + 1)};
  if (K.File.empty() || K.Name.empty() || K.Name.find('\n') != K.Name.npos)
    throw Error("'{}': expected FILE:KERNEL", Text);
  return K;
}

std::string includeOf(const std::string &File) {
  std::string Path = fs::absolute(File);
  if (printable(Path) != Path || Path.find_first_of("\"\\\n") != Path.npos)
    throw Error(
        "'{}': a path may hold no quote, backslash or control character", Path);
  return text("#include \"{}\"\n", Path);
}

} // namespace

Bundle bundlePair(const PairOptions &Options) {
  NamedKernel First = parseKernel(Options.First, "");
  NamedKernel Second = parseKernel(Options.Second, First.File);
  Bundle B;
  for (const std::string &File : {First.File, Second.File})
    B.Hashes[File] = sha256(readFile(File));
  B.Sources[MainFile] = includeOf(First.File);

  BundledUnit U{MainFile, parseFlags(Options.Flags), {}, {}};
  for (const std::string &Directory : Options.IncludeDirs) {
    if (!fs::is_directory(Directory))
      throw Error("-I {}: there is no such directory", Directory);
    U.IncludeDirs.push_back(fs::absolute(Directory));
  }
  B.Units.push_back(U);

  Candidate C;
  C.Id = text("{}:{}", Second.File, Second.Name);
  C.Rewrite = C.KernelName = Second.Name;
  C.Tolerance = Options.Tolerance;
  C.Files[MainFile] = includeOf(Second.File);
  if (!Options.SecondLaunch.Grid.empty())
    C.Grid = parseExtent(Options.SecondLaunch.Grid);
  if (!Options.SecondLaunch.Block.empty())
    C.Block = parseExtent(Options.SecondLaunch.Block);
  C.SharedBytes = Options.SecondLaunch.SharedBytes;

  Kernel &K = B.Kernels.emplace_back();
  K.Name = First.Name;
  K.File = First.File;
  K.Unsupported = "no inputs were given";
  K.Candidates.push_back(C);
  return B;
}

} // namespace cudalint::verify
