#include "tool/load/FileKind.h"
#include "tool/load/RawTokens.h"
#include "tool/load/SourceScan.h"
#include "tool/support/InputFile.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;
namespace tok = clang::tok;

namespace cudalint {

/// A larger file of no known kind is data.
constexpr uint64_t MaxBytesToTell = 1 << 20;

constexpr StringLiteral Directives[] = {
    "define", "elif",   "elifdef", "elifndef", "else",    "endif",
    "error",  "if",     "ifdef",   "ifndef",   "include", "include_next",
    "line",   "pragma", "undef",   "warning"};

constexpr StringLiteral DeclarationStarts[] = {
    "__constant__", "__device__", "__forceinline__", "__global__", "__host__",
    "class",        "const",      "constexpr",       "double",     "enum",
    "extern",       "float",      "inline",          "int",        "namespace",
    "static",       "struct",     "template",        "typedef",    "unsigned",
    "using",        "void"};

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

/// It begins as a source does, and has no token or directive that C++ lacks.
static bool lexesAsCxx(StringRef Text) {
  bool IsFirst = true, Fits = true;
  forEachRawStatement(Text, [&](ArrayRef<RawToken> Tokens) {
    for (const auto [Index, T] : enumerate(Tokens)) {
      if (T.StartsLine && T.is(tok::hash))
        Fits &= Index + 1 < Tokens.size() &&
                is_contained(Directives, Tokens[Index + 1].Text);
      else if (!T.InDirective)
        Fits &= !T.is(tok::unknown) &&
                (!IsFirst || is_contained(DeclarationStarts, T.Text));
      IsFirst = false;
    }
  });
  return Fits;
}

bool looksLikeCuda(StringRef Path) {
  // `k.cu.in`, `k.cu.orig` and `k.cu~` are made into a source, or from one.
  uint64_t Size = 0;
  if (Path.ends_with("~") || kindOf(sys::path::stem(Path)) != FileKind::Other ||
      sys::fs::file_size(Path, Size) || Size > MaxBytesToTell)
    return false;
  const std::string Text = expectedToOptional(readText(Path)).value_or("");
  return (StringRef(Text).contains("__global__") || mayHoldLaunch(Text)) &&
         lexesAsCxx(Text) && scanSource(Text).hasCudaSyntax();
}

} // namespace cudalint
