#include "tool/report/Text.h"
#include "tool/report/Wording.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Unicode.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;

namespace cudalint {
namespace {

constexpr unsigned TabStop = 8;
constexpr unsigned GutterWidth = 5;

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

class Printer {
public:
  explicit Printer(raw_ostream &Out) : Out(Out) {}

  void print(const FindingResult &F, bool WithRefusals) {
    heading(F.Where, HighlightColor::Warning, "warning");
    bold() << F.Message << " [" << F.Check << "]";
    Out << '\n';
    quote(F.Where);
    for (const Remark &Note : F.Notes) {
      note(Note.Where.File.empty() ? F.Where : Note.Where, Note.Message);
      quote(Note.Where);
    }
    for (const FixResult &Fix : F.Fixes)
      note(F.Where, offerOf(Fix));
    if (WithRefusals)
      for (const RefusalResult &R : F.Refusals)
        note(F.Where, "no fix '" + R.Rewrite + "': " + R.Reason);
  }

private:
  static std::string offerOf(const FixResult &Fix) {
    std::string Text = "fix '" + Fix.Rewrite + "': " + Fix.Title;
    if (!Fix.isSafe())
      Text = "unsafe " + Text + " (" + Fix.Caveat + ")";
    if (Fix.When == Applies::OnRequest)
      Text += "; not known to gain, so only with --rewrite=" + Fix.Rewrite;
    else if (Fix.When == Applies::Never)
      Text += "; see it with --diff --rewrite=" + Fix.Rewrite;
    return Text;
  }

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
    std::unique_ptr<MemoryBuffer> &File = Files[Where.File];
    if (!File) {
      auto Read = MemoryBuffer::getFile(Where.File);
      if (!Read)
        return;
      File = std::move(*Read);
    }
    size_t Byte = Where.Column - 1;
    StringRef Line = File->getBuffer().substr(Where.Offset - Byte);
    ShownLine Shown = show(Line.substr(0, Line.find_first_of("\r\n")), Byte);
    std::string Number = std::to_string(Where.Line);
    unsigned Gutter = std::max<unsigned>(GutterWidth, Number.size());
    Out << right_justify(Number, Gutter) << " | " << Shown.Text << '\n';
    Out.indent(Gutter) << " | ";
    Out.indent(Shown.Caret);
    WithColor(Out, raw_ostream::GREEN, /*Bold=*/true) << '^';
    Out << '\n';
  }

  raw_ostream &Out;
  StringMap<std::unique_ptr<MemoryBuffer>> Files;
};

} // namespace

void printFindings(const Report &R, bool WithRefusals, raw_ostream &Out) {
  Printer P(Out);
  for (const ReportedFinding &F : R.Findings)
    P.print(F, WithRefusals);
}

} // namespace cudalint
