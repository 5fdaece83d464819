#include "checks/rewrite/edit/Style.h"
#include "checks/rewrite/edit/Editor.h"
#include "clang/Basic/CharInfo.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace cudalint {

Style Style::of(const FunctionDecl *Function) {
  const Editor Text(Function->getASTContext());
  Style Found{.Newline = Text.newline(Function->getLocation())};
  const auto *Body = dyn_cast_or_null<CompoundStmt>(Function->getBody());
  if (!Body || Body->body_empty())
    return Found;
  const size_t Outer = Text.indentation(Body->getRBracLoc()).size();
  const std::string Inner = Text.indentation(Body->body_front()->getBeginLoc());
  if (Inner.size() > Outer)
    Found.Step = Inner.substr(Outer);
  return Found;
}

Style Style::ofFile(StringRef Text) {
  return {Text.detectEOL(),
          Text.count("\n\t") > Text.count("\n  ") ? "\t" : "  "};
}

std::string Style::lines(ArrayRef<std::string> Lines,
                         StringRef Indentation) const {
  std::string Text;
  for (const std::string &Line : Lines)
    Text += (Newline + Indentation + Line).str();
  return Text;
}

std::string Style::indented(StringRef Passage) const {
  // White space is part of a raw string, and of a literal that is continued.
  if (Passage.contains("R\"") || Passage.contains("\\\n") ||
      Passage.contains("\\\r"))
    return Passage.str();
  std::string Text;
  for (const char C : Passage) {
    if (!Text.empty() && Text.back() == '\n' && !StringRef("\r\n#").contains(C))
      Text += Step;
    Text += C;
  }
  return Text;
}

static std::string renamed(StringRef Line, Style::Renamer Rename) {
  std::string Text;
  while (!Line.empty()) {
    StringRef Part = Line.take_while([](char C) {
      return isAsciiIdentifierContinue(C, /*AllowDollar=*/true);
    });
    const bool IsWord = !Part.empty();
    if (!IsWord)
      Part = Line.starts_with("//")   ? Line
             : Line.starts_with("\"") ? Line.take_front(Line.find('"', 1) + 1)
                                      : Line.take_front();
    Text += IsWord ? Rename(Part) : Part.str();
    Line = Line.drop_front(Part.size());
  }
  return Text;
}

std::string Style::adapt(StringRef Code, Renamer Rename) const {
  // A line that starts further right than this, from the last one that did not,
  // is aligned with it.
  constexpr size_t WidestStep = 4;
  SmallVector<std::string> Lines;
  size_t Depth = 0;
  for (StringRef Line : llvm::split(Code, '\n')) {
    std::string &Text = Lines.emplace_back();
    if (const size_t Column = Line.find_first_not_of(' ');
        Column != StringRef::npos && Column > 0) {
      Depth = Column > (2 * Depth) + WidestStep ? Depth : Column / 2;
      for (size_t Level = 0; Level < Depth; ++Level)
        Text += Step;
      Line = Line.drop_front(2 * Depth);
    }
    Text += Rename ? renamed(Line, Rename) : Line.str();
  }
  return llvm::join(Lines, Newline);
}

} // namespace cudalint
