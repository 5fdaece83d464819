#include "tool/load/text/FileKind.h"
#include "tool/load/text/RawTokens.h"
#include "tool/load/text/SourceScan.h"
#include "tool/support/InputFile.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace cudalint {

/// A larger file of no known kind is data.
constexpr uint64_t MaxBytesToTell = 1 << 20;

FileKind kindOf(StringRef Path) {
  const StringRef Extension = sys::path::extension(Path);
  if (Extension == ".c")
    return FileKind::C;
  const std::string Lower = Extension.lower();
  return StringSwitch<FileKind>(Lower)
      .Cases({".cu", ".cuda"}, FileKind::Cuda)
      .Case(".cuh", FileKind::CudaHeader)
      .Cases({".c", ".cpp", ".cc", ".cxx", ".c++", ".hip"}, FileKind::Cxx)
      .Cases({".h", ".hpp", ".hh", ".hxx", ".h++", ".inl", ".inc", ".ipp",
              ".tpp", ".tcc", ".txx", ".icc", ".cuinc"},
             FileKind::Header)
      .Default(FileKind::Other);
}

bool isHostSource(StringRef Path) {
  return kindOf(Path) == FileKind::C || kindOf(Path) == FileKind::Cxx;
}

bool looksLikeCuda(StringRef Path) {
  // `k.cu.in`, `k.cu.orig` and `k.cu~` are made into a source, or from one.
  uint64_t Size = 0;
  if (Path.ends_with("~") || kindOf(sys::path::stem(Path)) != FileKind::Other ||
      sys::fs::file_size(Path, Size) || Size > MaxBytesToTell)
    return false;
  const std::string Text = expectedToOptional(readText(Path)).value_or("");
  if (!StringRef(Text).contains("__global__") && !mayHoldLaunch(Text))
    return false;
  const SourceScan Scan = scanSource(Text);
  return Scan.LexesAsCxx && Scan.hasCudaSyntax();
}

} // namespace cudalint
