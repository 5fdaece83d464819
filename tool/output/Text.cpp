#include "tool/merge/Wording.h"
#include "tool/output/Formats.h"
#include "tool/output/SourceText.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/Unicode.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;

namespace cudalint {
namespace {

constexpr unsigned TabStop = 8;
constexpr unsigned GutterWidth = 5;
/// How much of a generated line is shown on each side of the caret.
constexpr size_t MaxBytesAside = 200;

/// A line as a terminal should show it, and the width before one of its bytes.
struct ShownLine {
  std::string Text;
  size_t Caret = 0;
};

ShownLine show(StringRef Line, size_t CaretByte) {
  ShownLine Shown;
  size_t Width = 0;
  for (size_t At = 0; At < Line.size();) {
    StringRef Char = Line.substr(At, getNumBytesForUTF8(Line[At]));
    std::string Piece = Char.str();
    int Columns = sys::unicode::columnWidthUTF8(Char);
    if (Columns < 0) {
      Char = Char.take_front();
      Piece = Char == "\t" ? std::string(TabStop - Width % TabStop, ' ')
                           : "<" + toHex(Char) + ">";
      Columns = int(Piece.size());
    }
    Shown.Text += Piece;
    Width += Columns;
    At += Char.size();
    if (At <= CaretByte)
      Shown.Caret = Width;
  }
  return Shown;
}

/// `Rest` runs from the start of the line to the end of the file.
ShownLine showAround(StringRef Rest, size_t CaretByte) {
  const auto CharacterAt = [&](size_t At) {
    const size_t Last = At + UNI_MAX_UTF8_BYTES_PER_CODE_POINT - 1;
    while (At < std::min(Last, Rest.size()) && (Rest[At] & 0xC0) == 0x80)
      ++At;
    return At;
  };
  const size_t Begin =
      CaretByte > MaxBytesAside ? CharacterAt(CaretByte - MaxBytesAside) : 0;
  const size_t End = CharacterAt(CaretByte + MaxBytesAside);
  const StringRef Line = Rest.slice(Begin, End + 1).take_until([](char C) {
    return C == '\r' || C == '\n';
  });
  const std::string Head = Begin > 0 ? "..." : "";
  return show(Head + Line.take_front(End - Begin).str() +
                  (Line.size() > End - Begin ? "..." : ""),
              Head.size() + CaretByte - Begin);
}

class Printer {
public:
  explicit Printer(raw_ostream &Out) : Out(Out) {}

  void print(const ReportedFinding &F, Detail Shown) {
    heading(F.Where,
            F.IsError ? HighlightColor::Error : HighlightColor::Warning,
            F.IsError ? "error" : "warning");
    bold() << F.Message << " [" << F.Check
           << (F.IsError ? ",-warnings-as-errors]" : "]");
    Out << '\n';
    if (F.Matters == Impact::Low && Shown == Detail::Usual)
      return;
    quote(F.Where);
    for (const Remark &Note : F.Notes) {
      note(Note.Where.File.empty() ? F.Where : Note.Where, Note.Message);
      quote(Note.Where);
    }
    for (const FixResult &Fix : F.Fixes)
      note(F.Where, describe(Fix));
    if (Shown == Detail::Refusals)
      for (const RefusalResult &R : F.Refusals)
        note(F.Where, "no fix '" + R.Rewrite + "': " + R.Reason);
  }

private:
  WithColor bold() {
    return WithColor(Out, raw_ostream::SAVEDCOLOR, /*Bold=*/true);
  }

  void heading(const Place &Where, HighlightColor Color, StringRef Level) {
    bold() << describe(Where) << ": ";
    WithColor(Out, Color) << Level << ": ";
  }

  void note(const Place &Where, StringRef Message) {
    heading(Where, HighlightColor::Remark, "note");
    Out << Message << '\n';
  }

  void quote(const Place &Where) {
    const StringRef File = Texts[Where.File].bytes();
    if (File.empty())
      return;
    size_t Byte = Where.Column - 1;
    ShownLine Shown = showAround(File.substr(Where.Offset - Byte), Byte);
    std::string Number = std::to_string(Where.Line);
    unsigned Gutter = std::max<unsigned>(GutterWidth, Number.size());
    Out << right_justify(Number, Gutter) << " | " << Shown.Text << '\n';
    Out.indent(Gutter) << " | ";
    Out.indent(Shown.Caret);
    WithColor(Out, raw_ostream::GREEN, /*Bold=*/true) << '^';
    Out << '\n';
  }

  raw_ostream &Out;
  SourceTexts Texts;
};

} // namespace

void printFindings(const Report &R, Detail Shown, raw_ostream &Out) {
  Printer P(Out);
  for (const ReportedFinding &F : R.Findings)
    P.print(F, Shown);
}

} // namespace cudalint
