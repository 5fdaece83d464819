#include "tool/merge/Summary.h"
#include "tool/merge/Wording.h"
#include "tool/output/Formats.h"
#include "tool/output/SourceText.h"
#include "tool/support/Paths.h"

using namespace llvm;

namespace cudalint {
namespace {

constexpr StringLiteral SpecialInMessages = "%\r\n";
constexpr StringLiteral SpecialInProperties = "%\r\n:,";

std::string escaped(StringRef Text, StringRef Special) {
  return percentEncoded(asUtf8(Text),
                        [&](char C) { return Special.contains(C); });
}

class Annotator {
public:
  Annotator(StringRef Root, raw_ostream &Out) : Root(Root), Out(Out) {}

  void print(const ReportedFinding &F) {
    std::string Text = F.Message;
    for (const Remark &Note : F.Notes)
      Text += '\n' + prefix(Note.Where) + Note.Message;
    for (const FixResult &Fix : F.Fixes)
      Text += '\n' + describe(Fix);
    print(F.IsError                   ? "error"
          : F.Matters == Impact::High ? "warning"
                                      : "notice",
          F.Check, F.Where, Text);
  }

  void print(StringRef Level, StringRef Title, const Place &Where,
             const std::string &Text) {
    Out << "::" << Level << " file="
        << escaped(relativeTo(Where.File, Root), SpecialInProperties);
    if (Where.Line != 0)
      Out << ",line=" << Where.Line
          << ",col=" << Texts[Where.File].positionOf(Where.Offset).Column;
    // The job's log shows the message alone, so that names the place too.
    Out << ",title=" << Title
        << "::" << escaped(prefix(Where) + Text, SpecialInMessages) << '\n';
  }

private:
  std::string prefix(const Place &Where) const {
    if (Where.File.empty())
      return "";
    return relativeTo(Where.File, Root).str() +
           (Where.Line ? ":" + std::to_string(Where.Line) : "") + ": ";
  }

  StringRef Root;
  raw_ostream &Out;
  SourceTexts Texts;
};

} // namespace

void printAnnotations(const Report &R, StringRef Root, raw_ostream &Out) {
  Annotator Commands(Root, Out);
  for (const ReportedFinding &F : R.Findings)
    Commands.print(F);
  for (const Trouble &T : troublesOf(R))
    Commands.print(T.LeavesGap ? "error" : "notice", "cuda-access-lint",
                   T.Where, T.Message);
}

} // namespace cudalint
