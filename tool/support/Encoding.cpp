#include "tool/support/Encoding.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/JSON.h"

using namespace llvm;

namespace cudalint {
namespace {

constexpr char Mask = '\x7F';

struct WideForm {
  unsigned Width;
  endianness Order;

  uint32_t unitAt(StringRef Bytes, size_t Index) const {
    const char *At = Bytes.data() + (Index * Width);
    return Width == 4 ? support::endian::read32(At, Order)
                      : support::endian::read16(At, Order);
  }

  /// Without a mark, sources and settings begin with a few ASCII characters.
  bool fits(StringRef Bytes) const {
    size_t Units = std::min<size_t>(Bytes.size() / Width, 3);
    return Units && (unitAt(Bytes, 0) == UNI_UTF16_BYTE_ORDER_MARK_NATIVE ||
                     all_of(seq(Units), [&](size_t I) {
                       uint32_t Unit = unitAt(Bytes, I);
                       return Unit < 128 && (isPrint(Unit) || isSpace(Unit));
                     }));
  }

  template <class Unit> std::vector<Unit> units(StringRef Bytes) const {
    std::vector<Unit> Units(Bytes.size() / Width);
    for (auto [Index, Each] : enumerate(Units))
      Each = unitAt(Bytes, Index);
    return Units;
  }
};

/// UTF-32 comes first, as its little-endian mark begins with that of UTF-16.
constexpr WideForm WideForms[] = {{4, endianness::little},
                                  {4, endianness::big},
                                  {2, endianness::little},
                                  {2, endianness::big}};

const WideForm *wideFormOf(StringRef Bytes) {
  const WideForm *Form =
      find_if(WideForms, [&](const WideForm &F) { return F.fits(Bytes); });
  return Form == std::end(WideForms) ? nullptr : Form;
}

/// Whether the byte at `At` is the last of its line, and the second of a pair.
bool isFinalTrailByte(StringRef Text, size_t At) {
  StringRef Rest = Text.drop_front(At + 1).ltrim(" \t");
  if (!Rest.empty() && Rest.front() != '\r' && Rest.front() != '\n')
    return false;
  size_t High = 0;
  while (High < At && !isASCII(Text[At - High - 1]))
    ++High;
  return High % 2 == 1;
}

/// Whether the byte at `At` ends a `//` comment above a line of code.
bool hidesCode(StringRef Text, size_t At) {
  StringRef Before = Text.take_front(At);
  if (!Before.substr(Before.find_last_of("\r\n") + 1).contains("//"))
    return false;
  StringRef Next = Text.drop_front(At + 1).ltrim(" \t");
  Next.consume_front("\r");
  Next.consume_front("\n");
  Next = Next.ltrim(" \t");
  return !Next.empty() && !isSpace(Next.front()) && !Next.starts_with("//");
}

} // namespace

StringRef wideEncodingOf(StringRef Bytes) {
  const WideForm *Form = wideFormOf(Bytes);
  return !Form ? "" : Form->Width == 4 ? "UTF-32" : "UTF-16";
}

std::string decodeText(StringRef Bytes) {
  std::string Decoded;
  if (const WideForm *Form = wideFormOf(Bytes))
    if (Form->Width == 4
            ? convertUTF32ToUTF8String(Form->units<UTF32>(Bytes), Decoded)
            : convertUTF16ToUTF8String(Form->units<UTF16>(Bytes), Decoded))
      return Decoded;
  Bytes.consume_front("\xEF\xBB\xBF");
  return Bytes.str();
}

void maskTrailBytes(std::string &Source) {
  SmallVector<size_t> Found;
  for (size_t At = Source.find('\\'); At != std::string::npos;
       At = Source.find('\\', At + 1))
    if (isFinalTrailByte(Source, At) && hidesCode(Source, At))
      Found.push_back(At);
  if (!Found.empty() && !json::isUTF8(Source))
    for (size_t At : Found)
      Source[At] = Mask;
}

std::string unmaskTrailBytes(std::string Text) {
  for (size_t At = Text.find(Mask); At != std::string::npos;
       At = Text.find(Mask, At + 1))
    if (isFinalTrailByte(Text, At))
      Text[At] = '\\';
  return Text;
}

} // namespace cudalint
