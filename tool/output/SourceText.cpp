#include "tool/output/SourceText.h"
#include "tool/merge/Wording.h"
#include "tool/support/InputFile.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"

using namespace llvm;

namespace cudalint {

static SmallVector<UTF16> codeUnitsOf(StringRef Bytes) {
  SmallVector<UTF16> CodeUnits;
  convertUTF8ToUTF16String(asUtf8(Bytes), CodeUnits);
  return CodeUnits;
}

SourceText::SourceText(std::string Contents) : Bytes(std::move(Contents)) {
  for (size_t At = 0; At < Bytes.size(); ++At)
    if (Bytes[At] == '\n' || (Bytes[At] == '\r' && Bytes[At + 1] != '\n'))
      LineStarts.push_back(At + 1);
}

StringRef SourceText::lines(int64_t First, int64_t Last) const {
  const auto StartOf = [&](int64_t Line) {
    return Line > std::ssize(LineStarts)
               ? Bytes.size()
               : LineStarts[std::max<int64_t>(Line, 1) - 1];
  };
  return bytes().slice(StartOf(First), StartOf(Last + 1));
}

TextPosition SourceText::positionOf(size_t Offset) const {
  const size_t Line = upper_bound(LineStarts, Offset) - LineStarts.begin();
  StringRef Before = StringRef(Bytes).slice(LineStarts[Line - 1], Offset);
  if (Line == 1)
    Before.consume_front("\uFEFF");
  return {unsigned(Line), unsigned(codeUnitsOf(Before).size() + 1)};
}

/// The hash of a line is the first 100 units from its start, blanks aside, as
/// digits in base 37. After it comes the number of lines so far with that hash.
static std::vector<std::string> hashLines(StringRef Bytes) {
  constexpr size_t Window = 100;
  constexpr uint64_t Base = 37;
  constexpr UTF16 EndOfFile = 0xFFFF;
  std::vector<UTF16> Digits;
  std::vector<size_t> Starts = {0};
  UTF16 Previous = 0;
  for (const UTF16 CodeUnit : codeUnitsOf(Bytes)) {
    if (CodeUnit == '\r' || (CodeUnit == '\n' && Previous != '\r')) {
      Digits.push_back('\n');
      Starts.push_back(Digits.size());
    } else if (CodeUnit != ' ' && CodeUnit != '\t' && CodeUnit != '\n') {
      Digits.push_back(CodeUnit);
    }
    Previous = CodeUnit;
  }
  Digits.push_back(EndOfFile);
  Digits.resize(Digits.size() + Window);

  std::vector<std::string> Hashes;
  std::map<uint64_t, unsigned> Seen;
  for (const size_t Start : Starts) {
    uint64_t Hash = 0;
    for (const UTF16 Digit : ArrayRef(Digits).slice(Start, Window))
      Hash = (Hash * Base) + Digit;
    Hashes.push_back(utohexstr(Hash, /*LowerCase=*/true) + ":" +
                     std::to_string(++Seen[Hash]));
  }
  return Hashes;
}

std::string SourceText::lineHash(unsigned Line) {
  if (LineHashes.empty())
    LineHashes = hashLines(Bytes);
  return LineHashes[std::clamp<size_t>(Line, 1, LineHashes.size()) - 1];
}

SourceText &SourceTexts::operator[](StringRef File) {
  if (const auto Found = Files.find(File); Found != Files.end())
    return Found->second;
  return Files
      .try_emplace(File, expectedToOptional(readBytes(File)).value_or(""))
      .first->second;
}

} // namespace cudalint
