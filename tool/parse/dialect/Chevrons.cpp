#include "tool/parse/dialect/Chevrons.h"
#include "tool/load/text/RawTokens.h"
#include "llvm/ADT/StringExtras.h"
#include <algorithm>

using namespace llvm;
namespace tok = clang::tok;

namespace cudalint {

/// The index of the `>>>` that closes the launch opened at `Open`.
static std::optional<size_t> closeOf(ArrayRef<RawToken> Tokens, size_t Open) {
  Tokens = Tokens.take_front(Open + MaxTokensSearched);
  int Depth = 0;
  for (size_t I = Open + 3; I + 2 < Tokens.size() && Depth >= 0; ++I) {
    if (Tokens[I].is(tok::semi))
      break;
    Depth += Tokens[I].is(tok::l_paren) - Tokens[I].is(tok::r_paren);
    // In `<<<g, size<T> >> >`, the last three are the launch's.
    if (Depth == 0 && Tokens[I].is(tok::greater) &&
        Tokens[I + 1].is(tok::greater) && Tokens[I + 2].is(tok::greater) &&
        (I + 3 == Tokens.size() || !Tokens[I + 3].is(tok::greater)))
      return I;
  }
  return std::nullopt;
}

std::optional<std::string> repairChevrons(StringRef Text) {
  // Clang takes the word for a suffix of the string.
  constexpr StringRef Glued = R"(extern "C"__)", Parted = R"(extern"C" __)";
  if (!mayHoldLaunch(Text) && !Text.contains(Glued))
    return std::nullopt;
  std::string Repaired = Text.str();
  for (size_t At = 0; (At = Repaired.find(Glued, At)) != std::string::npos;)
    Repaired.replace(At, Glued.size(), Parted);
  // Moves three chevrons next to the configuration that they enclose.
  auto CloseUp = [&](ArrayRef<RawToken> Three, char Chevron) {
    auto Begin = Repaired.begin() + (Three[0].Text.begin() - Text.begin());
    auto End = Repaired.begin() + (Three[2].Text.end() - Text.begin());
    if (std::all_of(Begin, End,
                    [&](char C) { return C == Chevron || isSpace(C); }))
      std::stable_partition(Begin, End, [&](char C) {
        return (C == Chevron) == (Chevron == '>');
      });
  };
  forEachRawStatement(Text, [&](ArrayRef<RawToken> Tokens) {
    for (size_t I = 0; I < Tokens.size(); ++I) {
      if (!opensLaunch(Tokens, I))
        continue;
      CloseUp(Tokens.slice(I), '<');
      if (std::optional<size_t> Close = closeOf(Tokens, I))
        CloseUp(Tokens.slice(*Close), '>');
    }
  });
  if (Repaired == Text)
    return std::nullopt;
  return Repaired;
}

} // namespace cudalint
