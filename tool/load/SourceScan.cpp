#include "tool/load/SourceScan.h"
#include "tool/load/Encoding.h"
#include "tool/load/InputFile.h"
#include "tool/load/RawTokens.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include <optional>

using namespace llvm;
namespace tok = clang::tok;

namespace cudalint {

constexpr StringLiteral Cxx20Headers[] = {
    "barrier", "bit",     "compare", "concepts",  "coroutine",       "format",
    "latch",   "numbers", "ranges",  "semaphore", "source_location", "span"};

/// How the names of the toolkit's headers begin.
constexpr StringLiteral CudaHeaderPrefixes[] = {
    "cuda.h", "cuda_",    "cudaGL",   "cudaEGL", "cublas", "cudnn",  "cufft",
    "curand", "cusolver", "cusparse", "nccl.h",  "npp",    "nvjpeg", "nvrtc"};

/// How the names of its functions begin, before a capital.
constexpr StringLiteral CudaApiPrefixes[] = {"cu",       "cuda",     "cublas",
                                             "cudnn",    "cufft",    "curand",
                                             "cusolver", "cusparse", "nccl"};

/// Words that take parentheses in a kernel's head without being its name.
constexpr StringLiteral HeadKeywords[] = {
    "__launch_bounds__", "__attribute__", "__cluster_dims__", "__maxnreg__",
    "decltype",          "noexcept",      "requires"};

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
  return Include{Rest.substr(0, Rest.find_first_of("\">\n")).str(), Angled};
}

static std::optional<WrittenKernel> kernelAt(ArrayRef<RawToken> Tokens,
                                             StringRef Text) {
  const RawToken *Name = nullptr;
  int Depth = 0;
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
      return WrittenKernel{Name->Text.str(),
                           unsigned(Name->Text.begin() - Text.begin()),
                           unsigned(T.Text.begin() - Text.begin())};
    }
  }
  return std::nullopt;
}

static bool isCudaApiName(StringRef Name) {
  StringRef Prefix = Name.take_until(isUpper);
  return Prefix != Name && is_contained(CudaApiPrefixes, Prefix);
}

bool Include::namesCudaHeader() const {
  return any_of(CudaHeaderPrefixes, [&](StringRef Prefix) {
    return StringRef(Name).starts_with(Prefix);
  });
}

static void scanStatement(ArrayRef<RawToken> Tokens, StringRef Text,
                          SourceScan &Scan) {
  for (size_t I = 0; I + 1 < Tokens.size(); ++I) {
    const RawToken &T = Tokens[I], &Next = Tokens[I + 1];
    if (T.is(tok::hash) && T.StartsLine) {
      if (std::optional<Include> Found = includeAt(Tokens.slice(I), Text)) {
        Scan.NeedsCxx20 |=
            Found->Angled && is_contained(Cxx20Headers, Found->Name);
        Scan.Includes.push_back(std::move(*Found));
      }
    } else if (T.is(tok::less) && opensLaunch(Tokens, I)) {
      const RawToken *Name = nameBefore(Tokens, I);
      Scan.Launched.insert(Name ? Name->Text.str() : "");
    } else if (!T.isWord() || T.InDirective) {
      continue;
    } else if (Next.is(tok::l_paren)) {
      Scan.CallsCuda |= isCudaApiName(T.Text);
      Scan.DefinesMain |= T.Text == "main";
    } else if (T.Text == "__global__") {
      if (std::optional<WrittenKernel> Found =
              kernelAt(Tokens.slice(I).take_front(MaxTokensSearched), Text))
        Scan.Kernels.push_back(std::move(*Found));
    } else if (Next.isWord()) {
      Scan.NeedsCxx20 |=
          T.Text == "concept" || T.Text == "consteval" || T.Text == "requires";
    }
  }
}

SourceScan scanSource(StringRef Text) {
  SourceScan Scan;
  forEachRawStatement(Text, [&](ArrayRef<RawToken> Tokens) {
    scanStatement(Tokens, Text, Scan);
  });
  return Scan;
}

SourceScan scanFile(StringRef Path) {
  std::optional<std::string> Bytes = expectedToOptional(readBytes(Path));
  if (!Bytes)
    return {.IsUnreadable = true};
  if (!wideEncodingOf(*Bytes).empty())
    *Bytes = decodeText(*Bytes);
  return scanSource(*Bytes);
}

} // namespace cudalint
