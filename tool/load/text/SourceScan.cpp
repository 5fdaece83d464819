#include "tool/load/text/SourceScan.h"
#include "tool/load/text/RawTokens.h"
#include "tool/support/InputFile.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include <optional>

using namespace llvm;
namespace tok = clang::tok;

namespace cudalint {

constexpr StringLiteral Cxx20Headers[] = {
    "barrier", "bit",     "compare", "concepts",  "coroutine",       "format",
    "latch",   "numbers", "ranges",  "semaphore", "source_location", "span"};

/// How the names of the toolkit's headers begin.
constexpr StringLiteral CudaHeaderPrefixes[] = {
    "cuda.h", "cuda_",    "cudaGL",      "cudaEGL", "cublas", "cudnn",  "cufft",
    "curand", "cusolver", "cusparse",    "nccl.h",  "npp",    "nvjpeg", "nvrtc",
    "cupti",  "cutensor", "nvJitLink.h", "nvml.h",  "optix"};

/// How the names of its functions begin, before a capital.
constexpr StringLiteral CudaApiPrefixes[] = {
    "cu",       "cuda",     "cublas", "cudnn", "cufft",    "curand",
    "cusolver", "cusparse", "nccl",   "cupti", "cutensor", "nppi",
    "npps",     "nvjpeg",   "nvml",   "optix"};

/// Words that take parentheses in a kernel's head without being its name.
constexpr StringLiteral HeadKeywords[] = {
    "__launch_bounds__", "__attribute__", "__cluster_dims__", "__maxnreg__",
    "__block_size__",    "decltype",      "noexcept",         "requires"};

constexpr StringLiteral DeviceWords[] = {"__device__", "__global__", "__host__",
                                         "__constant__"};

constexpr StringLiteral KokkosWords[] = {"KOKKOS_LAMBDA", "KOKKOS_CLASS_LAMBDA",
                                         "KOKKOS_FUNCTION",
                                         "KOKKOS_INLINE_FUNCTION"};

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

/// The word before `Index`, skipping one list of template arguments.
static const RawToken *nameBefore(ArrayRef<RawToken> Tokens, size_t Index) {
  int Depth = 0;
  for (const RawToken &T :
       reverse(Tokens.take_front(Index).take_back(MaxTokensSearched))) {
    if (T.is(tok::semi))
      break;
    if (T.is(tok::greater))
      ++Depth;
    else if (Depth == 0)
      return T.isWord() ? &T : nullptr;
    else if (T.is(tok::less))
      --Depth;
  }
  return nullptr;
}

static std::optional<Include> includeAt(ArrayRef<RawToken> Tokens,
                                        StringRef Text) {
  if (Tokens.size() < 3 || Tokens[1].Text != "include")
    return std::nullopt;
  StringRef Rest = Text.drop_front(Tokens[2].Text.begin() - Text.begin());
  bool Angled = Rest.consume_front("<");
  if (!Angled && !Rest.consume_front("\""))
    return std::nullopt;
  return Include{Rest.substr(0, Rest.find_first_of("\">\n")).str(), Angled,
                 unsigned(Rest.begin() - Text.begin())};
}

static unsigned offsetOf(const RawToken &T, StringRef Text) {
  return T.Text.begin() - Text.begin();
}

/// The definition whose head `Tokens` begin with.
static std::optional<WrittenKernel> definitionAt(ArrayRef<RawToken> Tokens,
                                                 StringRef Text) {
  const RawToken *Name = nullptr;
  int Depth = 0;
  Tokens = Tokens.take_front(MaxTokensSearched);
  for (size_t I = 1; I < Tokens.size() && Depth >= 0; ++I) {
    const RawToken &T = Tokens[I];
    if (T.InDirective)
      continue;
    if (T.is(tok::semi) || T.Text == "__global__")
      break;
    if (T.is(tok::l_paren) && Depth++ == 0) {
      const RawToken *Word = nameBefore(Tokens, I);
      if (Word && !is_contained(HeadKeywords, Word->Text))
        Name = Word;
    } else if (T.is(tok::r_paren)) {
      --Depth;
    } else if (T.is(tok::l_brace) && Depth == 0 && Name) {
      return WrittenKernel{Name->Text.str(), offsetOf(*Name, Text),
                           offsetOf(T, Text)};
    }
  }
  return std::nullopt;
}

/// Whether `__global__`, or what stands for it, is at `Index`.
static bool marksKernel(ArrayRef<RawToken> Tokens, size_t Index,
                        const KernelMacros &Macros) {
  const StringRef Word = Tokens[Index].Text;
  return Word == "__global__" || Macros.contains(Word) ||
         (Word == "global" && Index >= 3 &&
          Tokens[Index - 3].Text == "__attribute__");
}

/// The kernel that the mark at `Index` belongs to.
static std::optional<WrittenKernel> kernelAt(ArrayRef<RawToken> Tokens,
                                             size_t Index, StringRef Text,
                                             const KernelMacros &Macros) {
  const RawToken &Mark = Tokens[Index];
  if (const auto Macro = Macros.find(Mark.Text);
      Macro != Macros.end() && Macro->second)
    return WrittenKernel{Mark.Text.str(), offsetOf(Mark, Text),
                         offsetOf(Mark, Text)};
  return definitionAt(
      Tokens.drop_front(Mark.Text == "global" ? Index - 3 : Index), Text);
}

/// Adds the macro that `Line` defines if it begins a kernel, or holds a whole
/// one. One that only declares a kernel does neither.
static void scanMacro(ArrayRef<RawToken> Line, KernelMacros &Macros) {
  for (size_t I = 3; I < Line.size(); ++I) {
    if (!marksKernel(Line, I, Macros))
      continue;
    const auto Inner = Macros.find(Line[I].Text);
    const auto Rest = Line.drop_front(I).drop_until([](const RawToken &T) {
      return T.is(tok::l_brace) || T.is(tok::semi);
    });
    if (Inner != Macros.end() && Inner->second)
      Macros[Line[2].Text.str()] = true;
    else if (Rest.empty() || Rest.front().is(tok::l_brace))
      Macros[Line[2].Text.str()] |= !Rest.empty();
  }
}

/// `Line` is one directive.
static void scanDirective(ArrayRef<RawToken> Line, StringRef Text,
                          SourceScan &Scan) {
  Scan.LexesAsCxx &= Line.size() > 1 && is_contained(Directives, Line[1].Text);
  if (Line.size() < 3)
    return;
  if (std::optional<Include> Found = includeAt(Line, Text)) {
    Scan.NeedsCxx20 |= Found->Angled && is_contained(Cxx20Headers, Found->Name);
    Scan.Includes.push_back(std::move(*Found));
  } else if (Line[1].Text == "include") {
    Scan.HasComputedInclude = true;
  } else if (Line[1].Text == "define" && Line[2].Text != "__global__") {
    scanMacro(Line, Scan.Macros);
  }
}

bool isCudaApiName(StringRef Name) {
  StringRef Prefix = Name.take_until(isUpper);
  return Name.starts_with("nvJitLink") ||
         (Prefix != Name && is_contained(CudaApiPrefixes, Prefix));
}

bool Include::namesCudaHeader() const {
  return any_of(CudaHeaderPrefixes, [&](StringRef Prefix) {
    return StringRef(Name).starts_with(Prefix);
  });
}

static void scanStatement(ArrayRef<RawToken> Tokens, StringRef Text,
                          SourceScan &Scan) {
  for (size_t I = 0; I < Tokens.size(); ++I) {
    const RawToken &T = Tokens[I];
    if (!T.InDirective) {
      Scan.HasCode = true;
      Scan.HasDeviceWord |= is_contained(DeviceWords, T.Text);
      Scan.UsesKokkos |= is_contained(KokkosWords, T.Text);
      Scan.LexesAsCxx &= !T.is(tok::unknown);
    }
    if (T.is(tok::hash) && T.StartsLine) {
      const auto Rest = Tokens.drop_front(I + 1).take_until(
          [](const RawToken &Later) { return Later.StartsLine; });
      scanDirective(Tokens.slice(I, Rest.size() + 1), Text, Scan);
    } else if (T.is(tok::less) && opensLaunch(Tokens, I)) {
      const RawToken *Name = nameBefore(Tokens, I);
      Scan.Launched.insert(Name ? Name->Text.str() : "");
    } else if (!T.isWord() || T.InDirective || I + 1 == Tokens.size()) {
      continue;
    } else if (marksKernel(Tokens, I, Scan.Macros)) {
      if (auto Found = kernelAt(Tokens, I, Text, Scan.Macros))
        Scan.Kernels.push_back(std::move(*Found));
    } else if (Tokens[I + 1].is(tok::l_paren)) {
      Scan.CallsCuda |= isCudaApiName(T.Text);
      Scan.DefinesMain |= T.Text == "main";
    } else if (Tokens[I + 1].isWord()) {
      Scan.NeedsCxx20 |=
          T.Text == "concept" || T.Text == "consteval" || T.Text == "requires";
    }
  }
}

SourceScan scanSource(StringRef Text, KernelMacros Known) {
  SourceScan Scan{.Macros = std::move(Known)};
  bool IsFirst = true;
  forEachRawStatement(Text, [&](ArrayRef<RawToken> Tokens) {
    if (std::exchange(IsFirst, false) && !Tokens.empty())
      Scan.LexesAsCxx = Tokens[0].InDirective ||
                        is_contained(DeclarationStarts, Tokens[0].Text);
    scanStatement(Tokens, Text, Scan);
  });
  return Scan;
}

std::vector<WrittenCaller> scanCallers(StringRef Text) {
  std::vector<WrittenCaller> Callers;
  std::optional<WrittenKernel> Function;
  unsigned Depth = 0;
  forEachRawStatement(Text, [&](ArrayRef<RawToken> Tokens) {
    size_t Head = 0;
    for (size_t I = 0; I < Tokens.size(); ++I) {
      const RawToken &T = Tokens[I];
      if (T.InDirective)
        continue;
      if (T.is(tok::l_brace) && Depth == 0)
        Function = definitionAt(Tokens.slice(Head, I + 1 - Head), Text);
      if (T.is(tok::l_brace) || T.is(tok::r_brace)) {
        Head = I + 1;
        if (Function && (T.is(tok::l_brace) ? ++Depth : --Depth) == 0)
          Function.reset();
      } else if (Function &&
                 (opensLaunch(Tokens, I) ||
                  (I + 1 < Tokens.size() && Tokens[I + 1].is(tok::l_paren) &&
                   isCudaApiName(T.Text))) &&
                 (Callers.empty() ||
                  Callers.back().BodyOffset != Function->BodyOffset)) {
        Callers.push_back({*Function, offsetOf(T, Text)});
      }
    }
  });
  return Callers;
}

bool mayUse(StringRef Text, const KernelMacros &Macros) {
  return any_of(make_first_range(Macros),
                [&](StringRef Name) { return Text.contains(Name); });
}

KernelMacros kernelMacrosIn(ArrayRef<std::string> MacroFlags) {
  std::string Lines;
  for (StringRef Flag : MacroFlags)
    if (Flag.consume_front("-D") && Flag.contains("global"))
      Lines += ("#define " + Flag.split('=').first + " " +
                Flag.split('=').second + "\n")
                   .str();
  return scanSource(Lines).Macros;
}

std::string headerKey(StringRef Name) {
  return Name.substr(Name.find_last_of("/\\") + 1).lower();
}

SourceScan scanFile(StringRef Path) {
  std::optional<std::string> Bytes = expectedToOptional(readBytes(Path));
  if (!Bytes)
    return {.IsUnreadable = true};
  if (hasUTF16ByteOrderMark({Bytes->data(), Bytes->size()}))
    *Bytes = decodeText(*Bytes);
  return scanSource(*Bytes);
}

} // namespace cudalint
