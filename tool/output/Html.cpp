#include "tool/fix/Diff.h"
#include "tool/fix/EditSet.h"
#include "tool/merge/Summary.h"
#include "tool/merge/Wording.h"
#include "tool/output/Formats.h"
#include "tool/output/SourceText.h"
#include "tool/support/Paths.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace cudalint {

static constexpr StringLiteral Head = R"(<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>cuda-access-lint report</title>
<style>
body { font: 15px/1.45 system-ui, sans-serif; max-width: 62rem; margin: 2rem auto; padding: 0 1rem; color: #1c2430; }
section { border-top: 1px solid #ccd3dc; margin-top: 2rem; }
h2 { font-size: 1.05rem; overflow-wrap: anywhere; } h2 small, figcaption, li { color: #566171; font-weight: normal; }
pre { background: #f4f6f9; padding: .6rem; overflow-x: auto; font-size: 13px; tab-size: 4; }
pre span { display: block; } .here { background: #fff2c4; } .added { background: #d9f5dd; } .removed { background: #fde0de; }
figure { margin: .8rem 0; } svg { width: 100%; } summary { cursor: pointer; margin: .3rem 0; }
.sector { fill: #fde0de; stroke: #566171; } .used { fill: #2a6fd6; } .lane { stroke: #2a6fd6; opacity: .45; }
td { padding-right: 1rem; overflow-wrap: anywhere; }
.good { color: #146c2e; } .bad { color: #b3261e; }
</style></head><body>
)";

static std::string escaped(StringRef Text) {
  std::string Result;
  raw_string_ostream Out(Result);
  printHTMLEscaped(asUtf8(Text), Out);
  return Result;
}

static void writeSource(const FindingResult &F, const SourceText &Text,
                        raw_ostream &Out) {
  constexpr int64_t Around = 4;
  constexpr size_t MaxLineBytes = 1000;
  Out << "<pre>";
  for (int64_t Number = std::max<int64_t>(F.Where.Line - Around, 1);
       Number <= std::min<int64_t>(F.Where.Line + Around, Text.lineCount());
       ++Number) {
    const StringRef Line = Text.lines(Number, Number);
    const bool Here = any_of(F.Sites, [&](const Place &Site) {
      return Site.File == F.Where.File && Site.Line == Number;
    });
    Out << formatv("<span{0}>{1,5}  {2}</span>", Here ? " class=\"here\"" : "",
                   Number, escaped(Line.take_front(MaxLineBytes).rtrim()));
  }
  Out << "</pre>\n";
}

/// A row of lanes, each joined to its bytes in a row of the sectors touched.
static void writeLanes(StringRef When, ArrayRef<int64_t> Addresses,
                       int64_t Width, raw_ostream &Out) {
  constexpr int64_t Sector = 32;
  constexpr double Column = 30;
  constexpr double Byte = 26.0 / Sector;
  std::map<int64_t, double> Left;
  for (const int64_t Address : Addresses)
    Left.try_emplace(Address / Sector);
  Out << "<figure><svg viewBox=\"0 0 960 74\" role=\"img\">";
  for (auto [Index, Entry] : enumerate(Left)) {
    Entry.second = (static_cast<double>(Index) * Column) + 2;
    Out << formatv(
        R"(<rect class="sector" x="{0}" y="52" width="26" height="20"/>)",
        Entry.second);
  }
  for (const auto [Lane, Address] : enumerate(Addresses)) {
    const double From = (static_cast<double>(Lane) * Column) + 15;
    const double To =
        Left[Address / Sector] + (static_cast<double>(Address % Sector) * Byte);
    const double Size = static_cast<double>(Width) * Byte;
    Out << formatv(
        R"(<circle class="used" cx="{0}" cy="6" r="4"/>)"
        R"(<line class="lane" x1="{0}" y1="6" x2="{1}" y2="52"/>)"
        R"(<rect class="used" x="{2}" y="53" width="{3}" height="18"/>)",
        From, To + (Size / 2), To, Size);
  }
  Out << formatv(
      "</svg><figcaption>{0}: {1} over {2}. Blue bytes are used, red ones "
      "only fetched.</figcaption></figure>\n",
      When, counted(Addresses.size(), "lane"), counted(Left.size(), "sector"));
}

static void writePictures(const ReportedFinding &F, raw_ostream &Out) {
  if (!F.Lanes.Addresses.empty())
    writeLanes("Before", F.Lanes.Addresses, F.Lanes.Width, Out);
  if (const auto &[Rewrite, After] = F.Fixed; !Rewrite.empty())
    writeLanes("After " + Rewrite, After.Addresses, After.Width, Out);
}

static std::string describe(const Verdict *Said) {
  if (!Said)
    return "";
  std::string Text = Said->Result;
  if (!Said->Change.empty())
    Text += formatv(", {0}: {1:F1} µs → {2:F1} µs, {3:F2}× ({4:F2}–{5:F2})",
                    Said->Change, Said->Before, Said->After, Said->Ratio,
                    Said->Low, Said->High);
  if (!Said->Passed)
    Text += ": " + Said->Reason;
  return formatv("<br><b class=\"{0}\">{1}</b>",
                 Said->wins()      ? "good"
                 : Said->rejects() ? "bad"
                                   : "",
                 escaped(Text));
}

/// Compares only the lines around the edits, as a file may have thousands of
/// fixes.
static void printExcerpt(const std::string &File, const SourceText &Text,
                         ArrayRef<FileEdit> Fix, raw_ostream &Out) {
  constexpr int64_t Around = 4;
  std::vector<FileEdit> Own;
  unsigned Begin = UINT_MAX, End = 0;
  for (const FileEdit &E : Fix)
    if (E.File == File) {
      Own.push_back(E);
      Begin = std::min(Begin, E.Offset);
      End = std::max(End, E.Offset + E.Length);
    }
  const int64_t First =
      std::max<int64_t>(Text.positionOf(Begin).Line - Around, 1);
  const StringRef Before =
      Text.lines(First, Text.positionOf(End).Line + Around);
  for (FileEdit &E : Own)
    E.Offset -= Before.begin() - Text.bytes().begin();
  printDiff({File, Before.str(), EditSet(Own).apply(File, Before)}, Out,
            First - 1);
}

static void writeFix(const FixResult &Fix, const Verdict *Said, bool Open,
                     SourceTexts &Texts, raw_ostream &Out) {
  Out << formatv(
      "<details{0}><summary><code>{1}</code>: {2}{3}{4}</summary><pre>",
      Open ? " open" : "", Fix.Rewrite, escaped(Fix.Title),
      Fix.isSafe() ? "" : " (unsafe: " + escaped(Fix.Assumes.text()) + ")",
      describe(Said));
  std::string Patch;
  raw_string_ostream Lines(Patch);
  for (const std::string &File : EditSet(Fix.Edits).files())
    printExcerpt(File, Texts[File], Fix.Edits, Lines);
  for (const StringRef Line : split(StringRef(Patch).rtrim(), '\n'))
    Out << formatv("<span class=\"{0}\">{1} </span>",
                   Line.starts_with("+")   ? "added"
                   : Line.starts_with("-") ? "removed"
                                           : "",
                   escaped(Line.rtrim()));
  Out << "</pre></details>\n";
}

static void writeTroubles(const Report &R, raw_ostream &Out) {
  const std::vector<Trouble> Troubles = troublesOf(R);
  if (Troubles.empty())
    return;
  Out << "<details open><summary>What was not read</summary><ul>";
  for (const Trouble &T : Troubles)
    Out << (T.LeavesGap ? "<li class=\"bad\">" : "<li>")
        << escaped(describe(T.Where) + ": " + T.Message) << "</li>";
  Out << "</ul></details>\n";
}

/// A line for each finding of one impact, with its best measured gain.
static void writeIndex(const Report &R, Impact Level, const Verdicts &Measured,
                       raw_ostream &Out) {
  std::string Rows;
  size_t Count = 0;
  for (const auto [Number, F] : enumerate(R.Findings)) {
    if (F.Matters != Level)
      continue;
    ++Count;
    std::string Best;
    double Ratio = 0;
    for (const FixResult &Fix : F.Fixes)
      if (const Verdict *Said = Measured.of(F, Fix);
          Said && Said->wins() && Said->Ratio > Ratio) {
        Ratio = Said->Ratio;
        Best = formatv("{0:F2}× by {1}", Ratio, Fix.Rewrite);
      }
    Rows += formatv("<tr><td><a href=\"#finding{0}\">{1}</a><td>{2}<td>{3}<td "
                    "class=\"good\">{4}\n",
                    Number + 1, escaped(describe(F.Where)), F.Check,
                    escaped(F.Instantiation), Best);
  }
  if (Count > 0)
    Out << formatv("<details{0}><summary>{1} impact: "
                   "{2}</summary><table>\n{3}</table></details>\n",
                   Level == Impact::High ? " open" : "",
                   Level == Impact::High ? "High" : "Low",
                   counted(Count, "finding"), Rows);
}

std::string htmlPage(const Report &R, const Verdicts &Measured) {
  std::string Page;
  raw_string_ostream Out(Page);
  Out << Head << "<h1>cuda-access-lint</h1><p>"
      << counted(R.Findings.size(), "finding") << " in "
      << counted(R.AnalysedKernels, "kernel") << '.';
  if (!R.isComplete())
    Out << " Some code could not be analysed.";
  if (!Measured.device().empty())
    Out << " Fixes were verified on: " << escaped(Measured.device()) << '.';
  Out << "</p>\n";
  writeTroubles(R, Out);
  SourceTexts Texts;
  for (const Impact Level : {Impact::High, Impact::Low})
    writeIndex(R, Level, Measured, Out);
  for (const auto [Number, F] : enumerate(R.Findings)) {
    Out << formatv("<section id=\"finding{0}\"><h2>{1} "
                   "<small>{2}</small></h2><p>{3}</p>\n",
                   Number + 1, escaped(describe(F.Where)), F.Check,
                   escaped(F.Message));
    writeSource(F, Texts[F.Where.File], Out);
    Out << "<ul>";
    for (const Remark &Note : F.Notes)
      Out << "<li>" << escaped(describe(Note.Where) + ": " + Note.Message)
          << "</li>";
    for (const RefusalResult &Refused : F.Refusals)
      Out << "<li>"
          << escaped("no fix '" + Refused.Rewrite + "': " + Refused.Reason)
          << "</li>";
    Out << "</ul>\n";
    writePictures(F, Out);
    for (const FixResult &Fix : F.Fixes)
      writeFix(Fix, Measured.of(F, Fix), &Fix == &F.Fixes.front(), Texts, Out);
    Out << "</section>\n";
  }
  Out << "</body></html>\n";
  return Page;
}

} // namespace cudalint
