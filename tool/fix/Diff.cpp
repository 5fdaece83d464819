#include "tool/fix/Diff.h"
#include "tool/fix/MatchLines.h"
#include "tool/support/Paths.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;

namespace cudalint {
namespace {

constexpr size_t ContextLines = 3;

struct DiffLine {
  char Sign;
  StringRef Text;
  /// How many lines of each version come before this one.
  size_t Old, New;
};

/// Each line keeps its line end.
std::vector<StringRef> linesOf(StringRef Text) {
  std::vector<StringRef> Lines;
  while (!Text.empty()) {
    size_t Size = std::min(Text.find('\n'), Text.size() - 1) + 1;
    Lines.push_back(Text.take_front(Size));
    Text = Text.drop_front(Size);
  }
  return Lines;
}

std::vector<DiffLine> align(StringRef BeforeText, StringRef AfterText) {
  std::vector<StringRef> Before = linesOf(BeforeText),
                         After = linesOf(AfterText);
  std::vector<LineMatch> Matches = matchLines(Before, After);
  Matches.emplace_back(Before.size(), After.size());

  std::vector<DiffLine> Lines;
  size_t Old = 0, New = 0;
  for (auto [NextOld, NextNew] : Matches) {
    for (; Old < NextOld; ++Old)
      Lines.push_back({'-', Before[Old], Old, New});
    for (; New < NextNew; ++New)
      Lines.push_back({'+', After[New], Old, New});
    if (Old < Before.size())
      Lines.push_back({' ', Before[Old], Old, New});
    ++Old;
    ++New;
  }
  return Lines;
}

void printHunk(ArrayRef<DiffLine> Hunk, size_t Skipped, raw_ostream &Out) {
  auto Span = [&](size_t Before, char Absent) {
    size_t Count =
        count_if(Hunk, [&](const DiffLine &L) { return L.Sign != Absent; });
    return std::to_string(Skipped + Before + (Count != 0)) + "," +
           std::to_string(Count);
  };
  Out << "@@ -" << Span(Hunk.front().Old, '+') << " +"
      << Span(Hunk.front().New, '-') << " @@\n";
  for (const DiffLine &L : Hunk) {
    if (L.Sign == ' ')
      Out << L.Sign << L.Text;
    else
      WithColor(Out, L.Sign == '-' ? raw_ostream::RED : raw_ostream::GREEN)
          << L.Sign << L.Text;
    if (!L.Text.ends_with("\n"))
      Out << "\n\\ No newline at end of file\n";
  }
}

/// Writes a name as Git does: in quotes if need be, and with a tab that tells
/// patch where a name with spaces ends.
void printName(StringRef Name, raw_ostream &Out) {
  auto IsAwkward = [](char C) {
    return C == '"' || C == '\\' || (isASCII(C) && !isPrint(C));
  };
  if (none_of(Name, IsAwkward)) {
    Out << Name << (Name.contains(' ') ? "\t\n" : "\n");
    return;
  }
  Out << '"';
  for (char C : Name) {
    if (IsAwkward(C))
      Out << format("\\%03o", C);
    else
      Out << C;
  }
  Out << "\"\n";
}

} // namespace

void printDiff(const FileChange &Change, raw_ostream &Out, size_t Skipped) {
  std::string Path = StringRef(displayPath(Change.File)).ltrim('/').str();
  printName(Change.IsNew ? "/dev/null" : "a/" + Path, Out << "--- ");
  printName("b/" + Path, Out << "+++ ");

  std::vector<DiffLine> Lines = align(Change.Before, Change.After);
  std::vector<std::pair<size_t, size_t>> Hunks;
  for (size_t I = 0; I < Lines.size(); ++I) {
    if (Lines[I].Sign == ' ')
      continue;
    size_t Begin = I - std::min(I, ContextLines);
    if (Hunks.empty() || Hunks.back().second < Begin)
      Hunks.emplace_back(Begin, Begin);
    Hunks.back().second = std::min(I + 1 + ContextLines, Lines.size());
  }
  for (auto [Begin, End] : Hunks)
    printHunk(ArrayRef(Lines).slice(Begin, End - Begin), Skipped, Out);
}

} // namespace cudalint
